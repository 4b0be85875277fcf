"""Opening the camera that a command is to use."""

from companion.core.terminal import complain, tell
from companion.live.camera_loop import NO_CAMERA, open_source, plain_name, usual_cameras
from vision.capture.frames import Source
from vision.errors import InputError


def _asking() -> None:
    tell("camera.permission")


def open_camera(given: str | None, remembered: str) -> tuple[str, Source | None]:
    """With none given, the first that opens: some laptops list dozens of devices that give no picture."""
    if given:
        return (name := plain_name(given)), open_source(name, asking=_asking)
    failures: list[InputError] = []
    for name in usual_cameras(remembered):
        try:
            return name, open_source(name, asking=None if failures else _asking)
        except InputError as error:
            failures.append(error)
    for failure in failures[:1]:
        complain(failure)
    return NO_CAMERA, None
