// Vector loads and stores and asynchronous copies, for each type T.
#include "WorkItem.h"

#define LOOSE(n) CAT(Loose, n)
#define DECLARE_LOOSE(n, ...) typedef VECTOR(T, n) LOOSE(n) __attribute__((aligned(sizeof(T))));
EACH_VECTOR_WIDTH(DECLARE_LOOSE)

// Clang would access a fourth element along with a vector of three.
#define LOADS(space, ...)                                                                          \
  LOAD(2, space)                                                                                   \
  LOAD(4, space)                                                                                   \
  LOAD(8, space)                                                                                   \
  LOAD(16, space)                                                                                  \
  BUILTIN VECTOR(T, 3) vload3(size_t offset, const space T* p) {                                   \
    p += 3 * offset;                                                                               \
    return (VECTOR(T, 3))(p[0], p[1], p[2]);                                                       \
  }
#define LOAD(n, space)                                                                             \
  BUILTIN VECTOR(T, n) vload##n(size_t offset, const space T* p) {                                 \
    return ((const space LOOSE(n)*)p)[offset];                                                     \
  }
EACH_SPACE(LOADS)

#define STORES(space, ...)                                                                         \
  STORE(2, space)                                                                                  \
  STORE(4, space)                                                                                  \
  STORE(8, space)                                                                                  \
  STORE(16, space)                                                                                 \
  BUILTIN void vstore3(VECTOR(T, 3) data, size_t offset, space T* p) {                             \
    p += 3 * offset;                                                                               \
    p[0] = data.x, p[1] = data.y, p[2] = data.z;                                                   \
  }
#define STORE(n, space)                                                                            \
  BUILTIN void vstore##n(VECTOR(T, n) data, size_t offset, space T* p) {                           \
    ((space LOOSE(n)*)p)[offset] = data;                                                           \
  }
EACH_WRITABLE_SPACE(STORES)

// The work-items share out a copy at once, and wait_group_events is a barrier.
#define COPY(Element, To, From, toStride, fromStride)                                              \
  BUILTIN event_t async_work_group_strided_copy(To Element* to, const From Element* from,          \
                                                size_t count, size_t stride, event_t event) {      \
    for (size_t i = localLinearId(); i < count; i += localLinearSize())                            \
      to[i * toStride] = from[i * fromStride];                                                     \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(To Element* to, const From Element* from, size_t count,    \
                                        event_t event) {                                           \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }
#define COPIES(n, ...)                                                                             \
  COPY(VECTOR(T, n), local, global, 1, stride)                                                     \
  COPY(VECTOR(T, n), global, local, stride, 1)                                                     \
  BUILTIN void prefetch(const global VECTOR(T, n) * p, size_t count) {}
EACH_WIDTH(COPIES)
