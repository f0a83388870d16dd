// heat [SIZE [STEPS]]: lets the heat of a hot square spread over an insulated plate.
// An ordinary OpenCL program, which knows nothing about Cruller or about debuggers.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char* source =
    "float flow(float from, float to) {\n"
    "  return 0.2f * (from - to);\n"
    "}\n"
    "\n"
    "kernel void diffuse(global const float* now, global float* next, int size) {\n"
    "  int x = get_global_id(0), y = get_global_id(1);\n"
    "  float here = now[y * size + x];\n"
    "  float west = now[y * size + max(x - 1, 0)], east = now[y * size + min(x + 1, size - 1)];\n"
    "  float north = now[max(y - 1, 0) * size + x], south = now[min(y + 1, size - 1) * size + x];\n"
    "  float gain = flow(west, here) + flow(east, here) + flow(north, here) + flow(south, here);\n"
    "  next[y * size + x] = here + gain;\n"
    "}\n";

static void check(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "heat: cannot %s (OpenCL error %d)\n", what, status);
  exit(1);
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double total(const float* plate, size_t cells) {
  double sum = 0;
  for (size_t i = 0; i < cells; ++i) sum += plate[i];
  return sum;
}

static cl_kernel buildKernel(cl_context context) {
  cl_int status;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "create the program");
  check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the program");
  cl_kernel kernel = clCreateKernel(program, "diffuse", &status);
  check(status, "create the kernel");
  clReleaseProgram(program);
  return kernel;
}

/// Replaces the plate with its state after so many steps. Returns the seconds that they took.
static double simulate(cl_device_id device, float* plate, int size, int steps) {
  cl_int status;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "create a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "create a queue");
  cl_kernel kernel = buildKernel(context);

  const size_t range[2] = {size, size}, bytes = range[0] * range[1] * sizeof(float);
  cl_mem buffers[2];
  for (int i = 0; i < 2; ++i) {
    buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, plate, &status);
    check(status, "create a buffer");
  }

  double start = seconds();
  check(clSetKernelArg(kernel, 2, sizeof size, &size), "set the size");
  for (int step = 0; step < steps; ++step) {
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[step % 2]), "set the input");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1 - step % 2]), "set the output");
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, NULL, 0, NULL, NULL), "launch");
  }
  check(clEnqueueReadBuffer(queue, buffers[steps % 2], CL_TRUE, 0, bytes, plate, 0, NULL, NULL),
        "read the result");
  double elapsed = seconds() - start;

  for (int i = 0; i < 2; ++i) clReleaseMemObject(buffers[i]);
  clReleaseKernel(kernel);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return elapsed;
}

int main(int argc, char** argv) {
  int size = argc > 1 ? atoi(argv[1]) : 1024, steps = argc > 2 ? atoi(argv[2]) : 1000;
  if (size < 8 || size > 16384 || steps < 1) {
    fprintf(stderr, "Usage: heat [SIZE [STEPS]], with a size from 8 to 16384\n");
    return 2;
  }

  cl_platform_id platform;
  cl_device_id device;
  char name[256];
  check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
  check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "name it");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "find a device");

  size_t cells = (size_t)size * size;
  float* plate = calloc(cells, sizeof(float));
  check(plate ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocate the plate");
  for (int y = size * 3 / 8; y < size * 5 / 8; ++y)
    for (int x = size * 3 / 8; x < size * 5 / 8; ++x) plate[y * size + x] = 100;

  double before = total(plate, cells);
  double elapsed = simulate(device, plate, size, steps);
  double kept = total(plate, cells) / before;
  printf("%s: %d steps of %d x %d cells in %.3f s, %.0f million cells a second\n", name, steps,
         size, size, elapsed, (double)cells * steps / elapsed / 1e6);
  printf(
      "The square's corner has cooled from 100 to %.1f, and the plate keeps %.2f%% of its heat.\n",
      plate[size * 3 / 8 * (size + 1)], 100 * kept);
  free(plate);
  return kept > 0.999 && kept < 1.001 ? 0 : 1;
}
