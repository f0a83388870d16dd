// Preloaded, it fails the allocation of the driver's whose number FAILING_MALLOC gives.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void* __libc_malloc(size_t size);

void* malloc(size_t size) {
  static _Atomic long count;
  struct dl_find_object caller;
  if (_dl_find_object(__builtin_return_address(0), &caller) != 0 ||
      !strstr(caller.dlfo_link_map->l_name, "libcruller") ||
      ++count != atol(getenv("FAILING_MALLOC")))
    return __libc_malloc(size);
  dprintf(STDOUT_FILENO, "malloc fails\n");
  return NULL;
}
