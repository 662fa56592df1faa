fn main() -> std::process::ExitCode {
    dreamwalk::run()
}
