#include "core/Event.h"

#include "core/Command.h"

namespace cruller::core {

Command* Event::command() {
  return type_ == CL_COMMAND_USER ? nullptr : static_cast<Command*>(this);
}

const char* commandName(cl_command_type type) {
  switch (type) {
  case CL_COMMAND_NDRANGE_KERNEL: return "NDRangeKernel";
  case CL_COMMAND_TASK: return "Task";
  case CL_COMMAND_NATIVE_KERNEL: return "NativeKernel";
  case CL_COMMAND_READ_BUFFER: return "ReadBuffer";
  case CL_COMMAND_WRITE_BUFFER: return "WriteBuffer";
  case CL_COMMAND_COPY_BUFFER: return "CopyBuffer";
  case CL_COMMAND_READ_IMAGE: return "ReadImage";
  case CL_COMMAND_WRITE_IMAGE: return "WriteImage";
  case CL_COMMAND_COPY_IMAGE: return "CopyImage";
  case CL_COMMAND_COPY_IMAGE_TO_BUFFER: return "CopyImageToBuffer";
  case CL_COMMAND_COPY_BUFFER_TO_IMAGE: return "CopyBufferToImage";
  case CL_COMMAND_MAP_BUFFER: return "MapBuffer";
  case CL_COMMAND_MAP_IMAGE: return "MapImage";
  case CL_COMMAND_UNMAP_MEM_OBJECT: return "UnmapMemObject";
  case CL_COMMAND_MARKER: return "Marker";
  case CL_COMMAND_READ_BUFFER_RECT: return "ReadBufferRect";
  case CL_COMMAND_WRITE_BUFFER_RECT: return "WriteBufferRect";
  case CL_COMMAND_COPY_BUFFER_RECT: return "CopyBufferRect";
  case CL_COMMAND_USER: return "UserEvent";
  case CL_COMMAND_BARRIER: return "Barrier";
  case CL_COMMAND_MIGRATE_MEM_OBJECTS: return "MigrateMemObjects";
  case CL_COMMAND_FILL_BUFFER: return "FillBuffer";
  case CL_COMMAND_FILL_IMAGE: return "FillImage";
  case CL_COMMAND_SVM_FREE: return "SVMFree";
  case CL_COMMAND_SVM_MEMCPY: return "SVMMemcpy";
  case CL_COMMAND_SVM_MEMFILL: return "SVMMemFill";
  case CL_COMMAND_SVM_MAP: return "SVMMap";
  case CL_COMMAND_SVM_UNMAP: return "SVMUnmap";
  case CL_COMMAND_SVM_MIGRATE_MEM: return "SVMMigrateMem";
  default: return "Command";
  }
}

} // namespace cruller::core
