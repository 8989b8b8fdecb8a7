//! The names of variants and of boxes.

use dokubench_solver::grid::{BoxShape, Kind};
use dokubench_solver::search::Model;

fn canonical(name: &str) -> Result<String, String> {
    name.parse::<Model>().map(|model| model.to_string()).map_err(|error| error.to_string())
}

#[test]
fn names_are_sorted_aliased_and_free_of_repeats() {
    assert_eq!(canonical("mrv+hidden+naked+hidden").unwrap(), "mrv+singles");
    assert_eq!(
        canonical("degree+swordfish+claiming+x-wing+singles+pointing").unwrap(),
        "degree+singles+locked+x-wing+swordfish"
    );
}

#[test]
fn a_refusal_gives_the_name_to_type() {
    let message = canonical("mrv+hidden+x-wing").unwrap_err();
    assert_eq!(message, "`x-wing` needs `singles`: type `mrv+singles+x-wing`");
    assert!(canonical("degree+rescan").unwrap_err().contains("mrv+rescan"));
    assert!(canonical("mrv+rescan+naked").is_err());
}

#[test]
fn the_usual_boxes_are_the_squarest() {
    let shapes: Vec<String> = Kind::all().map(|kind| kind.boxes().to_string()).collect();
    assert_eq!(
        shapes.join(" "),
        "2x2 2x3 2x4 3x3 2x5 3x4 2x7 3x5 4x4 3x6 4x5 3x7 2x11 4x6 5x5 3x3"
    );
    assert!(["1x9", "6x6", "3", "0x0"].iter().all(|text| text.parse::<BoxShape>().is_err()));
}
