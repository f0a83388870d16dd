// One work-group adds up the twelve months of one weather station.
kernel void yearly(global const int* monthly, global int* total) {
  local int partial[12];
  int month = get_local_id(0);
  partial[month] = monthly[get_global_id(0)];
  for (int reach = 12 / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (month < reach) partial[month] += partial[month + reach];
  }
  if (month == 0) total[get_group_id(0)] = partial[0];
}
