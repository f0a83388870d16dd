// OpenCL C 3.0: variables at program scope, atomics and generic pointers.
atomic_int visits = ATOMIC_VAR_INIT(100);
int last[2] = {-1, -2};

void keep(int* place, int value) {
  *place = value; // generic
}

kernel void visit(global int* out) {
  local int shared;
  static int launches = 5;
  int own;
  atomic_fetch_add(&visits, 1);
  keep(&own, get_local_size(0));
  keep(&shared, 7);
  keep(&last[get_global_id(0) % 2], 8);
  out[get_global_id(0)] = own + launches; // visited
}

kernel void total(global int* out) { *out = atomic_load(&visits); }
