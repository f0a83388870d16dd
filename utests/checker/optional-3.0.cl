// Pipes and enqueued blocks. A comment at the end of a line names the kind of bug that is there.
#define ENQUEUE(...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, __VA_ARGS__)
#define FIRST (get_global_id(0) == 0)

kernel void uncommitted(write_only pipe int packets) {
  reserve_write_pipe(packets, 1); // pipe-misuse
}

kernel void beyond_reservation(write_only pipe int packets) {
  int value = 1;
  reserve_id_t id = work_group_reserve_write_pipe(packets, 15);
  write_pipe(packets, id, get_local_id(0), &value); // pipe-misuse
  work_group_commit_write_pipe(packets, id);
}

kernel void unchecked_reservation(read_only pipe int packets) {
  commit_read_pipe(packets, reserve_read_pipe(packets, 1)); // pipe-misuse
}

kernel void wrong_packet(write_only pipe short packets) {
  short value = 1;
  write_pipe(packets, &value); // pipe-misuse
}

kernel void packet_of_empty_pipe(read_only pipe int packets, global int* out) {
  int value;
  read_pipe(packets, &value);
  out[get_global_id(0)] = value; // uninitialised
}

kernel void child_overruns(global int* in) {
  global int* half_way = in + 32;
  if (FIRST) ENQUEUE(ndrange_1D(33), ^{
    half_way[get_global_id(0)] = 0; // out-of-bounds
  });
}

kernel void child_races(global int* in) {
  if (FIRST) ENQUEUE(ndrange_1D(8), ^{
    in[0] = get_global_id(0); // data-race
  });
}

kernel void child_overruns_from_the_end(global int* part, global int* next) {
  global int* end = part + 64;
  if (FIRST) ENQUEUE(ndrange_1D(1), ^{
    end[0] = 0; // out-of-bounds
  });
}

kernel void pointers_into_a_neighbour(global int* part, global int* next) {
  global int *end = part + 64, *before = next - 2;
  if (FIRST) ENQUEUE(ndrange_1D(1), ^{ printf("%d %d\n", end[-1], before[2]); });
}

kernel void one_address_of_two_buffers(global int* part, global int* next) {
  global int* end = part + 64;
  if (FIRST) ENQUEUE(ndrange_1D(1), ^{ printf("%d %d\n", end[-1], next[0]); });
}

global int variable[2];

kernel void correct(global int* out, write_only pipe int packets) {
  size_t own = get_global_id(0);
  global int *before = out - 1, *in_variable = variable;
  clk_event_t written;
  ENQUEUE(ndrange_1D(1), 0, 0, &written, ^{ out[own] = in_variable[1]; });
  ENQUEUE(ndrange_1D(1), 1, &written, 0, ^(local void* scratch) {
    *(local int*)scratch = before[own + 1] + out[own];
    write_pipe(packets, (local int*)scratch);
  }, 4u);
  release_event(written);
}
