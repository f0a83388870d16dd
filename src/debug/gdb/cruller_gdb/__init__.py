"""The `cl` commands. They know a device only through model.Device; cpu/ implements it."""

from . import commands, stops
from .cpu.device import CpuDevice
from .session import Session


def install() -> None:
    session = Session([CpuDevice()])
    commands.register(session)
    stops.register(session)
