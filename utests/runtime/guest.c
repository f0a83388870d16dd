// The native half of Guest.java.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

enum { count = 1 << 16 };

/// Returns the last element, which is 3 * (count - 1) if all went well.
int Java_Guest_triple(void) {
  const char* source =
      "kernel void k(global int* o) { o[get_global_id(0)] = 3 * get_global_id(0); }";
  const size_t size = count;
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem buffer = clCreateBuffer(context, 0, size * sizeof(int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  for (int i = 0; i < 200; ++i)
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
  int last = 0;
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, (size - 1) * sizeof last, sizeof last, &last, 0, NULL,
                      NULL);
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return last;
}
