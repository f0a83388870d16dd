template <class T> struct Scaler {
  T factor;
  T apply(T value) const {
    return factor * value; // method
  }
};

kernel void scaled(global int* out) {
  Scaler<int> scaler{3};
  out[get_global_id(0)] = scaler.apply(get_global_id(0));
}
