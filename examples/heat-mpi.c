// mpirun heat-mpi [SIZE [STEPS]]: the plate of heat.c, cut into one strip of rows for each rank.
// A strip has a halo row above and below, which its neighbours fill before each step.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>

static const char* source = "kernel void diffuse(global const float* now, global float* next) {\n"
                            "  int x = get_global_id(0), size = get_global_size(0);\n"
                            "  int at = (get_global_id(1) + 1) * size + x;\n"
                            "  float west = now[at - (x > 0)], east = now[at + (x < size - 1)];\n"
                            "  float around = west + east + now[at - size] + now[at + size];\n"
                            "  next[at] = now[at] + 0.2f * (around - 4 * now[at]);\n"
                            "}\n";

typedef struct {
  int size, firstRow, rows, isOdd;
  /// The ranks of the neighbours. At the plate's edge, MPI_PROC_NULL.
  int above, below;
  cl_command_queue queue;
} Strip;

static void check(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "heat-mpi: cannot %s (OpenCL error %d)\n", what, status);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/// Sends the row `edge` to a neighbour, and takes its row in return as the row `halo`. With no
/// neighbour the row itself becomes the halo, so no heat flows out.
static void exchange(const Strip* strip, cl_mem cells, float* row, int neighbour, int edge,
                     int halo) {
  const size_t bytes = strip->size * sizeof(float);
  check(clEnqueueReadBuffer(strip->queue, cells, CL_TRUE, edge * bytes, bytes, row, 0, NULL, NULL),
        "read an edge");
  MPI_Sendrecv_replace(row, strip->size, MPI_FLOAT, neighbour, 0, neighbour, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  check(clEnqueueWriteBuffer(strip->queue, cells, CL_TRUE, halo * bytes, bytes, row, 0, NULL, NULL),
        "write a halo");
}

/// Replaces `cells`, which include the halos, with their state after so many steps.
static void simulate(Strip* strip, cl_device_id device, float* cells, int steps) {
  cl_int status;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "create a context");
  strip->queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "create a queue");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status ? status : clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the program");
  cl_kernel kernel = clCreateKernel(program, "diffuse", &status);
  check(status, "create the kernel");

  const size_t range[2] = {strip->size, strip->rows};
  const size_t bytes = range[0] * (range[1] + 2) * sizeof(float);
  cl_mem now = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, cells, &status);
  check(status, "create a buffer");
  cl_mem next = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  check(status, "create a buffer");

  for (int step = 0; step < steps; ++step) {
    // Even ranks turn downwards first and odd ones upwards, so that all pairs talk at once.
    for (int turn = 0; turn < 2; ++turn)
      if (turn == strip->isOdd)
        exchange(strip, now, cells, strip->below, strip->rows, strip->rows + 1);
      else
        exchange(strip, now, cells, strip->above, 1, 0);
    check(clSetKernelArg(kernel, 0, sizeof now, &now), "set the input");
    check(clSetKernelArg(kernel, 1, sizeof next, &next), "set the output");
    check(clEnqueueNDRangeKernel(strip->queue, kernel, 2, NULL, range, NULL, 0, NULL, NULL),
          "launch");
    cl_mem older = now;
    now = next;
    next = older;
  }
  check(clEnqueueReadBuffer(strip->queue, now, CL_TRUE, 0, bytes, cells, 0, NULL, NULL),
        "read the result");

  clReleaseMemObject(now);
  clReleaseMemObject(next);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(strip->queue);
  clReleaseContext(context);
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int size = argc > 1 ? atoi(argv[1]) : 1024, steps = argc > 2 ? atoi(argv[2]) : 1000;
  if (size < 8 || size < ranks || size > 16384 || steps < 1) {
    if (rank == 0) fputs("Usage: heat-mpi [SIZE [STEPS]], with a size from 8 to 16384\n", stderr);
    MPI_Finalize();
    return 2;
  }
  Strip strip = {.size = size,
                 .firstRow = size * rank / ranks,
                 .rows = size * (rank + 1) / ranks - size * rank / ranks,
                 .isOdd = rank % 2,
                 .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                 .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};

  cl_platform_id platform;
  cl_device_id device;
  cl_uint units = 0;
  check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "find a device");
  clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
  printf("rank %d: %d rows, compute units: %u\n", rank, strip.rows, units);
  fflush(stdout);

  float* cells = calloc((size_t)size * (strip.rows + 2), sizeof(float));
  check(cells ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocate the strip");
  float* own = cells + size;
  const int from = size * 3 / 8, to = size * 5 / 8;
  for (int y = 0; y < strip.rows; ++y)
    if (strip.firstRow + y >= from && strip.firstRow + y < to)
      for (int x = from; x < to; ++x) own[y * size + x] = 100;

  simulate(&strip, device, cells, steps);

  // The total heat, and that of the square's corner.
  double part[2] = {0, 0}, whole[2];
  for (int i = 0; i < strip.rows * size; ++i) part[0] += own[i];
  if (from >= strip.firstRow && from < strip.firstRow + strip.rows)
    part[1] = own[(from - strip.firstRow) * size + from];
  MPI_Reduce(part, whole, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("The corner has cooled from 100 to %.4f, and the plate keeps %.2f%% of its heat.\n",
           whole[1], whole[0] / (to - from) / (to - from));
  free(cells);
  MPI_Finalize();
  return 0;
}
