// Aligns one pair of sequences in each work-group, sweeping the score matrix by anti-diagonals.
#define LENGTH 32

__kernel void needleman_wunsch(__global const char* first, __global const char* second,
                               __global int* result, int penalty) {
  __local int score[LENGTH + 1][LENGTH + 1];
  int pair = get_group_id(0);
  int col = get_local_id(0) + 1;
  char letter = first[get_global_id(0)];
  if (col == 1) score[0][0] = 0;
  score[0][col] = score[col][0] = -col * penalty;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int diagonal = 2; diagonal <= 2 * LENGTH; diagonal++) {
    int row = diagonal - col;
    if (row >= 1 && row <= LENGTH) {
      int match = score[row - 1][col - 1] + (letter == second[pair * LENGTH + row - 1] ? 2 : -1);
      score[row][col] = max(match, max(score[row - 1][col], score[row][col - 1]) - penalty);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (col == LENGTH) result[pair] = score[LENGTH][LENGTH];
}
