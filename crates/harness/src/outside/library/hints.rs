//! What there is instead of a library or a function that is missing. A build's folder is gone when
//! the user reads the error, so they cannot look for themselves.

use std::fs;
use std::path::Path;

use messages::error::nearest;
use messages::words::{listed, shortened, some_of};
use object::{BinaryFormat, Object, ObjectSymbol, SymbolKind};

const MAX_NAMES: usize = 8;
const MAX_NAME_LENGTH: usize = 60;

/// `None` unless the path names a folder and no file in it. A bare name may be a system's library.
pub fn missing_file(path: &Path) -> Option<String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty() && !path.exists())?;
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = files.filter_map(|file| file.file_name().into_string().ok());
    let libraries =
        Vec::from_iter(names.filter(|name| {
            name.ends_with(".so") || name.contains(".so.") || name.ends_with(".dylib")
        }));
    Some(match likeliest(&path.file_name()?.to_string_lossy(), libraries) {
        Some(names) => format!("there is no such file; its folder has {names}"),
        None => "there is no such file".to_owned(),
    })
}

/// `None` if the library's symbols cannot be read.
pub fn missing_function(path: &Path, symbol: &str) -> Option<String> {
    let (mangled, plain): (Vec<_>, Vec<_>) =
        exported_functions(path)?.into_iter().partition(|name| name.starts_with("_Z"));
    let has_it_mangled =
        mangled.iter().any(|name| name.contains(&format!("{}{symbol}", symbol.len())));
    let advice = match has_it_mangled || plain.is_empty() {
        true => "; in C++ a function needs extern \"C\", and in Rust also #[no_mangle]",
        false => "",
    };
    let names = likeliest(symbol, plain).unwrap_or_else(|| "no C function".to_owned());
    Some(format!("it has no function `{}`; it exports {names}{advice}", short(symbol)))
}

fn exported_functions(path: &Path) -> Option<Vec<String>> {
    let bytes = fs::read(path).ok()?;
    let file = object::File::parse(&*bytes).ok()?;
    let (symbols, prefix) = match file.format() {
        BinaryFormat::MachO => (file.symbols(), "_"),
        _ => (file.dynamic_symbols(), ""),
    };
    let functions = symbols.filter(|symbol| {
        symbol.kind() == SymbolKind::Text && symbol.is_global() && !symbol.is_undefined()
    });
    let names = functions.filter_map(|symbol| symbol.name().ok()?.strip_prefix(prefix));
    Some(names.map(str::to_owned).collect())
}

/// A few of the names: the nearest, then those that hold what was typed, then those about solving.
fn likeliest(typed: &str, mut names: Vec<String>) -> Option<String> {
    let near = nearest(typed, names.iter().map(String::as_str)).map(str::to_owned);
    names.sort_by_cached_key(|name| {
        let lacks = |part: &str| !name.to_lowercase().contains(&part.to_lowercase());
        (near.as_ref() != Some(name), lacks(typed), lacks("solve"), name.clone())
    });
    let quoted = names.iter().map(|name| format!("`{}`", short(name)));
    (!names.is_empty()).then(|| listed(some_of(quoted, MAX_NAMES)))
}

fn short(name: &str) -> String {
    shortened(name, MAX_NAME_LENGTH)
}
