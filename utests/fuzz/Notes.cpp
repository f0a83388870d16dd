// Any bytes decode to a record or to nothing, and a record that decodes survives being stored.
#include "Fuzzer.h"

#include "binary/Binary.h"
#include "binary/Encoding.h"

using namespace cruller::binary;

template <class Record>
static std::optional<Record> decodeAndStore(std::string_view input) {
  std::optional<Record> record = decode<Record>(input);
  if (record) {
    const std::string stored = encode(*record);
    assert(encode(decode<Record>(stored).value()) == stored);
  }
  return record;
}

static void fuzz(std::string_view input) {
  // The cache holds these two.
  decodeAndStore<CompileResult>(input);
  decodeAndStore<Origin>(input);

  const std::optional<ProgramInfo> info = decodeAndStore<ProgramInfo>(input);
  if (!info) return;
  assert(runsOn(info->target, info->target));
  try {
    assert(toJson(Binary(writeBinary({}, *info, {})).info()) == toJson(*info));
  } catch (const InvalidBinary& error) {
    assert(std::string_view(error.what()).ends_with("malformed"));
  }
}
