"""Start the dashboard from the command line."""

from pathlib import Path

startup_file: tuple[bytes, str] | None = None
"""The contents and name of the file that `regdash serve FILE` was given. Only it sets this."""


def serve(file: tuple[bytes, str] | None, port: int | None, *, browser: bool) -> None:
    from streamlit.web import cli

    global startup_file
    startup_file = file
    package = Path(__file__).parent.parent
    # A wheel carries the script and its configuration; a checkout has them at its top.
    script = next(
        path for path in (package / "site/app.py", package.parent / "app.py") if path.exists()
    )
    options = [
        *([f"--server.port={port}"] if port else []),
        *([] if browser else ["--server.headless=true"]),
    ]
    if file:  # or a web page could reach the file by pointing a name of its own at this machine
        options += ["--server.allowedHosts=localhost", "--server.allowedHosts=127.0.0.1"]
    cli.main(["run", str(script), *options], prog_name="streamlit", standalone_mode=False)
