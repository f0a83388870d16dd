// The softmax of each row, by one work-group: a maximum, a sum, then the quotients.
#define GROUP 64

__kernel void softmax(__global const float* in, __global float* out, int cols) {
  __local float shared[GROUP];
  const int lid = get_local_id(0);
  in += get_group_id(0) * cols;
  out += get_group_id(0) * cols;

  float top = -INFINITY;
  for (int c = lid; c < cols; c += GROUP) top = fmax(top, in[c]);
  shared[lid] = top;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = GROUP / 2; s > 0; s /= 2) {
    if (lid < s) shared[lid] = fmax(shared[lid], shared[lid + s]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  top = shared[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float total = 0.0f;
  for (int c = lid; c < cols; c += GROUP) {
    out[c] = exp(in[c] - top);
    total += out[c];
  }
  shared[lid] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = GROUP / 2; s > 0; s /= 2) {
    if (lid < s) shared[lid] += shared[lid + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int c = lid; c < cols; c += GROUP) out[c] /= shared[0];
}
