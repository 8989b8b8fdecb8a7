//! The `dokubench` program.

fn main() -> std::process::ExitCode {
    // Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it returns
    // every batch's buffers to the kernel, and faulting them in again takes longer than parsing.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    cli::main(std::env::args_os().collect()).into()
}
