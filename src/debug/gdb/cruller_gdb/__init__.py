"""The `cl` commands. They know a device only as a model.Device: see cpu/ and cuda.py."""

from . import commands, stops
from .cpu.device import CpuDevice
from .cuda import CudaDevice
from .session import Session


def install() -> None:
    session = Session([CpuDevice(), CudaDevice()] if CudaDevice.is_supported() else [CpuDevice()])
    commands.register(session)
    stops.register(session)
