typedef struct { int tag; float share; } Pair;
typedef struct { float4 where; int count; } Wide;

constant int primes[4] = {2, 3, 5, 7};

int twice(int value) {
  return 2 * value; // twice
}

kernel void scale(global int* out, local int* scratch, int count, float4 weights, Pair pair) {
  int id = get_global_id(0); // first
  int squares[3] = {1, 4, 9};
  float4 scaled = weights * (float)id;
  int result = twice(id + count); // call
  out[id] = result + squares[1] * primes[0] + (int)(scaled.x * pair.share); // store
}

kernel void run(global int* out) { out[get_global_id(0)] = 1; }

kernel void copy(global int* out) { out[get_global_id(0)] = 2; }

kernel void free(global int* out) { out[get_global_id(0)] = 3; }

void wait_for_all(int round) {
  barrier(CLK_LOCAL_MEM_FENCE); // inner barrier
}

kernel void rotate_left(global int* out, local int* scratch) {
  local int tile[4];
  int me = get_local_id(0);
  int mine = 10 * get_global_id(0); // before
  tile[me] = scratch[me] = mine;
  barrier(CLK_LOCAL_MEM_FENCE); // barrier
  int theirs = tile[(me + 1) % 4]; // after
  wait_for_all(me); // second
  out[get_global_id(0)] = theirs; // last
}

kernel void wild(global int* out) {
  int id = get_global_id(0), mine = id * 3;
  barrier(CLK_LOCAL_MEM_FENCE); // wild barrier
  global int* target = id == 6 ? (global int*)16 : out + id;
  atomic_add(target, mine); // wild
}

kernel void leaves_early(global int* out) {
  if (get_local_id(0) == 2)
    return; // early return
  barrier(CLK_LOCAL_MEM_FENCE); // lone barrier
  out[get_global_id(0)] = 1;
}

kernel void splits(global int* out) {
  if (get_local_id(0) < 2)
    barrier(CLK_LOCAL_MEM_FENCE); // one barrier
  else
    barrier(CLK_LOCAL_MEM_FENCE); // other barrier
  out[get_global_id(0)] = 1;
}

kernel void grid(global int* out) {
  int x = get_global_id(0), y = get_global_id(1), sum = 0;
  for (int i = 0; i < 3; ++i)
    sum += x + y; // loop
  out[y * get_global_size(0) + x] = sum;
}

float4 halve(float4 v) { return v / 2; }
int4 negate(int4 v) { return -v; }
float8 widen(float4 v) { return (float8)(v, v); }
Pair retag(Pair p, int tag) { p.tag = tag; return p; }
float2 ends(Wide w) { return (float2)(w.where.x, w.count); }

kernel void shapes(global int* out, local int* scratch, int count, float4 weights, Pair pair) {
  Wide wide = {weights, count};
  int4 whole = (int4)(1, 2, 3, 4);
  out[0] = halve(weights).w + negate(whole).z + widen(weights).s7; // shapes
  out[0] += retag(pair, 100).tag + ends(wide).y;
}

kernel void total(global int* out, local int* sums) {
  int me = get_local_id(0);
  sums[me] = me + 1;
  for (int reach = 4; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE); // round
    if (me < reach / 2) sums[me] += sums[me + reach / 2];
  }
  out[me] = sums[me];
}

kernel void hangs(global int* out) {
  uchar4 pixel = (uchar4)(1, 2, 200, 4);
  while (get_global_id(0) == 5 && *out == 0) {} // spin
}
