// debuggee STEP...: an OpenCL application that does as its arguments say, in their order.
//
//   context               makes a new context; one is made at the start
//   options=TEXT          sets the options of later builds
//   build=FILE            builds a program, and prints the options that the driver reports
//   link=FILE,FILE        compiles two files and links them
//   save=FILE, load=FILE  writes the program's binary; makes the program from one
//   KERNEL:GLOBAL[:LOCAL] runs a kernel, with sizes as X[,Y], and prints its output
//   device-queue          makes the default queue on the device
//   gate                  leaves a fill behind a user event on a second queue
//   mistake               makes an invalid call
//   pause                 stops the process until it is continued
//
// Kernels take any first few of: global int* out, local int* scratch, int count, float4 weights,
// Pair pair. The output has one zeroed element for each work-item.
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static const char* options;
static cl_int status;

static void check(cl_int result) {
  if (result == CL_SUCCESS) return;
  fprintf(stderr, "debuggee: OpenCL error %d\n", result);
  exit(1);
}

static char* readFile(const char* path, size_t* size) {
  static char text[1 << 20];
  FILE* file = fopen(path, "rb");
  check(file ? CL_SUCCESS : CL_INVALID_VALUE);
  *size = fread(text, 1, sizeof text, file);
  fclose(file);
  return text;
}

static void makeContext(void) {
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  queue = clCreateCommandQueue(context, device, 0, &status);
  check(status);
}

static void makeDeviceQueue(void) {
  const cl_queue_properties properties[] = {
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  clCreateCommandQueueWithProperties(context, device, properties, &status);
  check(status);
}

static cl_program fromSource(const char* path) {
  size_t size;
  const char* text = readFile(path, &size);
  cl_program made = clCreateProgramWithSource(context, 1, &text, &size, &status);
  check(status);
  return made;
}

static void build(cl_program made) {
  static char text[1 << 16];
  if (program) clReleaseProgram(program);
  program = made;
  status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
  check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
  fputs(text, stderr);
  check(status);
  check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL));
  printf("options: [%s]\n", text);
}

static void compileAndLink(char* paths) {
  cl_program parts[2];
  for (int i = 0; i < 2; ++i) {
    parts[i] = fromSource(strsep(&paths, ","));
    check(clCompileProgram(parts[i], 0, NULL, options, 0, NULL, NULL, NULL, NULL));
  }
  program = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
  check(status);
}

static void save(const char* path) {
  size_t size;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char* bytes = malloc(size);
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
  FILE* file = fopen(path, "wb");
  check(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0 ? 0 : CL_INVALID_VALUE);
  free(bytes);
}

static void load(const char* path) {
  size_t size;
  const unsigned char* bytes = (unsigned char*)readFile(path, &size);
  cl_program made = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &status);
  check(status);
  build(made);
}

static void launch(char* step) {
  const char* name = strsep(&step, ":");
  size_t global[2] = {1, 1}, local[2] = {1, 1};
  int dimensions = sscanf(strsep(&step, ":"), "%zu,%zu", &global[0], &global[1]);
  if (step) sscanf(step, "%zu,%zu", &local[0], &local[1]);

  size_t length = global[0] * global[1];
  int* values = calloc(length, sizeof(int));
  cl_mem out = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, length * sizeof(int), values, &status);
  check(status);
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status);

  cl_int count = 7;
  cl_float4 weights = {{1.5f, 2.5f, 3.5f, 4.5f}};
  struct {
    cl_int tag;
    cl_float share;
  } pair = {42, 0.25f};
  const void* arguments[] = {&out, NULL, &count, &weights, &pair};
  const size_t sizes[] = {sizeof(cl_mem), 16 * sizeof(int), sizeof count, sizeof weights,
                          sizeof pair};
  cl_uint taken;
  check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof taken, &taken, NULL));
  for (cl_uint i = 0; i < taken; ++i) check(clSetKernelArg(kernel, i, sizes[i], arguments[i]));

  check(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, step ? local : NULL, 0,
                               NULL, NULL));
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, length * sizeof(int), values, 0, NULL, NULL));
  long long sum = 0;
  printf("%s:", name);
  for (size_t i = 0; i < length; ++i) {
    if (i < 8) printf(" %d", values[i]);
    sum += values[i];
  }
  printf(", sum %lld\n", sum);
  clReleaseKernel(kernel);
  clReleaseMemObject(out);
  free(values);
}

static void leaveGatedFill(void) {
  cl_event gate = clCreateUserEvent(context, NULL);
  cl_command_queue second = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
  cl_event fill;
  check(clEnqueueFillBuffer(second, buffer, "", 1, 0, 64, 1, &gate, &fill));
  check(clEnqueueMarkerWithWaitList(second, 1, &fill, NULL));
}

static void makeMistake(void) { clCreateKernel(program, "no_such_kernel", NULL); }

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  cl_platform_id platform;
  char name[64];
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
  check(strcmp(name, "Cruller") == 0 ? CL_SUCCESS : CL_INVALID_PLATFORM);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
  makeContext();

  for (int i = 1; i < argc; ++i) {
    char* value = argv[i];
    char* step = strsep(&value, "=");
    if (strcmp(step, "context") == 0)
      makeContext();
    else if (strcmp(step, "options") == 0)
      options = value;
    else if (strcmp(step, "build") == 0)
      build(fromSource(value));
    else if (strcmp(step, "link") == 0)
      compileAndLink(value);
    else if (strcmp(step, "save") == 0)
      save(value);
    else if (strcmp(step, "load") == 0)
      load(value);
    else if (strcmp(step, "device-queue") == 0)
      makeDeviceQueue();
    else if (strcmp(step, "gate") == 0)
      leaveGatedFill();
    else if (strcmp(step, "mistake") == 0)
      makeMistake();
    else if (strcmp(step, "pause") == 0)
      raise(SIGSTOP);
    else
      launch(step);
  }
  return 0;
}
