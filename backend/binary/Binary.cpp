#include "binary/Binary.h"

#include "binary/Encoding.h"
#include "cruller/Launch.h"

#include <gelf.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace cruller::binary {
namespace {

constexpr std::string_view owner{"Cruller", sizeof "Cruller"};
constexpr std::string_view notesSection = ".note.cruller";
constexpr std::string_view bitcodeSection = ".cruller.bitcode";
constexpr std::string_view ptxSection = ".cruller.ptx";

/// Clear of the small numbers, which readelf would label as other owners' types.
enum NoteType : uint32_t { Version = 0x43520001, Program, Checksum };

constexpr size_t checksumSize = sizeof(XXH128_canonical_t);

template <typename T>
std::string_view bytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string digestOf(std::string_view bytes) {
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes.data(), bytes.size()));
  return std::string(bytesOf(digest));
}

std::string hexOf(std::string_view bytes) {
  std::string hex;
  for (unsigned char byte : bytes)
    for (int digit : {byte >> 4, byte & 15}) hex += "0123456789abcdef"[digit];
  return hex;
}

void pad(std::string& bytes, size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

void appendNote(std::string& notes, NoteType type, std::string_view content) {
  notes += bytesOf(Elf64_Nhdr{owner.size(), static_cast<Elf64_Word>(content.size()), type});
  notes.append(owner).append(content);
  pad(notes, 4);
}

/// Appends sections that are not loaded to an ELF file, and then a new table of all its sections.
class SectionAppender {
public:
  SectionAppender(std::string file, Elf64_Half machine) : file_(std::move(file)) {
    if (file_.empty())
      startEmptyFile(machine);
    else
      takeSectionTable();
  }

  /// Returns the offset in the file at which the section ends.
  size_t add(std::string_view name, Elf64_Word type, std::string_view content) {
    if (content.empty()) return file_.size();
    sections_.push_back({.sh_name = static_cast<Elf64_Word>(names_.size()), .sh_type = type});
    names_.append(name).push_back('\0');
    place(sections_.back(), content, type == SHT_NOTE ? 4 : 1);
    return file_.size();
  }

  std::string finish() && {
    place(sections_[header_.e_shstrndx], names_, 1);
    pad(file_, alignof(Elf64_Shdr));
    header_.e_shoff = file_.size();
    header_.e_shnum = static_cast<Elf64_Half>(sections_.size());
    for (const Elf64_Shdr& section : sections_) file_ += bytesOf(section);
    file_.replace(0, sizeof header_, bytesOf(header_));
    return std::move(file_);
  }

private:
  void startEmptyFile(Elf64_Half machine) {
    header_ = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
               .e_type = ET_REL,
               .e_machine = machine,
               .e_version = EV_CURRENT,
               .e_ehsize = sizeof(Elf64_Ehdr),
               .e_shentsize = sizeof(Elf64_Shdr),
               .e_shstrndx = 1};
    file_ = bytesOf(header_);
    sections_ = {{}, {.sh_name = 1, .sh_type = SHT_STRTAB}};
    names_.assign("\0.shstrtab", sizeof "\0.shstrtab");
  }

  void takeSectionTable() {
    std::memcpy(&header_, file_.data(), sizeof header_);
    sections_.resize(header_.e_shnum);
    size_t size = std::span(sections_).size_bytes();
    std::memcpy(sections_.data(), file_.data() + header_.e_shoff, size);
    const Elf64_Shdr& names = sections_[header_.e_shstrndx];
    names_ = file_.substr(names.sh_offset, names.sh_size);
    if (header_.e_shoff + size == file_.size()) file_.resize(header_.e_shoff);
  }

  void place(Elf64_Shdr& section, std::string_view content, size_t alignment) {
    pad(file_, alignment);
    section.sh_offset = file_.size();
    section.sh_size = content.size();
    section.sh_addralign = alignment;
    file_ += content;
  }

  std::string file_;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
  std::string names_;
};

void require(bool condition, const char* fault) {
  if (!condition) throw InvalidBinary(fault);
}

/// Where each of our parts lies in a file. A part that is missing is empty.
struct Parts {
  std::string_view version, program, checksum, bitcode, ptx;
};

void findNotes(Elf_Scn* section, std::string_view content, Parts& parts) {
  Elf_Data* data = elf_getdata(section, nullptr);
  GElf_Nhdr note;
  size_t name = 0, description = 0;
  for (size_t at = 0; (at = gelf_getnote(data, at, &note, &name, &description)) != 0;) {
    if (content.substr(name, note.n_namesz) != owner) continue;
    std::string_view bytes = content.substr(description, note.n_descsz);
    if (note.n_type == Version) parts.version = bytes;
    if (note.n_type == Program) parts.program = bytes;
    if (note.n_type == Checksum) parts.checksum = bytes;
  }
}

Parts findParts(std::string& file) {
  [[maybe_unused]] static const unsigned started = elf_version(EV_CURRENT);
  std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(file.data(), file.size()), elf_end);
  require(elf && gelf_getclass(elf.get()) == ELFCLASS64, "it is not a 64-bit ELF file");

  const char* damaged = "it is cut short or damaged";
  size_t names = 0;
  require(elf_getshdrstrndx(elf.get(), &names) == 0 && elf_nextscn(elf.get(), nullptr), damaged);
  Parts parts;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section));) {
    GElf_Shdr header;
    require(gelf_getshdr(section, &header), damaged);
    if (header.sh_type != SHT_NOTE && header.sh_type != SHT_PROGBITS) continue;
    const char* name = elf_strptr(elf.get(), names, header.sh_name);
    require(name && header.sh_offset <= file.size() &&
                header.sh_size <= file.size() - header.sh_offset,
            damaged);
    auto content = std::string_view(file).substr(header.sh_offset, header.sh_size);
    if (name == notesSection) findNotes(section, content, parts);
    if (name == bitcodeSection) parts.bitcode = content;
    if (name == ptxSection) parts.ptx = content;
  }
  return parts;
}

/// The runtime copies arguments to these offsets unchecked.
bool argumentsFit(const KernelInfo& kernel) {
  return std::ranges::all_of(kernel.arguments, [&](const ArgumentInfo& argument) {
    bool isMemory = argument.isMemory();
    return uint64_t{argument.offset} + argument.size <= kernel.argumentBlockSize &&
           (!isMemory || argument.size == sizeof(abi::MemoryArgument));
  });
}

/// A GPU's launch reads these arguments unchecked.
bool extrasFit(const KernelInfo& kernel) {
  auto is = [&](uint32_t index, ArgumentKind kind, size_t size) {
    return index < kernel.arguments.size() && kernel.arguments[index].kind == kind &&
           kernel.arguments[index].size == size;
  };
  auto isImage = [&](uint32_t index) {
    return is(index, ArgumentKind::Image, sizeof(abi::MemoryArgument));
  };
  auto fitsTexture = [&](const TextureUse& use) {
    return isImage(use.image) &&
           (!use.sampler || is(*use.sampler, ArgumentKind::Sampler, sizeof(uint64_t)));
  };
  auto fitsDivisor = [&](const Divisor& divisor) {
    return is(divisor.argument, ArgumentKind::Value, sizeof(uint32_t));
  };
  return std::ranges::all_of(kernel.versions, [&](const KernelVersion& version) {
    return std::ranges::all_of(version.passedImages, isImage) &&
           std::ranges::all_of(version.textures, fitsTexture) &&
           std::ranges::all_of(version.divisors, fitsDivisor);
  });
}

/// The checksum covers the whole file, with zeros in its own place.
bool checksumHolds(std::string& file, size_t offset) {
  std::string stored = file.substr(offset, checksumSize);
  std::memset(file.data() + offset, 0, checksumSize);
  bool holds = digestOf(file) == stored;
  stored.copy(file.data() + offset, checksumSize);
  return holds;
}

} // namespace

Binary::Binary(std::string file) : file_(std::move(file)) {
  Parts parts = findParts(file_);
  auto rangeOf = [&](std::string_view part) {
    return part.empty() ? Range{} : Range{size_t(part.data() - file_.data()), part.size()};
  };

  uint32_t version = 0;
  require(parts.version.size() == sizeof version && parts.checksum.size() == checksumSize,
          "it lacks Cruller's notes");
  require(checksumHolds(file_, rangeOf(parts.checksum).offset), "its checksum is wrong");
  std::memcpy(&version, parts.version.data(), sizeof version);
  if (version > formatVersion)
    throw InvalidBinary("its format, version " + std::to_string(version) +
                        ", needs a later release of Cruller");

  std::optional<ProgramInfo> info = decode<ProgramInfo>(parts.program);
  require(info && std::ranges::all_of(info->kernels, argumentsFit) &&
              std::ranges::all_of(info->kernels, extrasFit),
          "its program note is malformed");
  info_ = std::move(*info);
  bitcode_ = rangeOf(parts.bitcode);
  ptx_ = rangeOf(parts.ptx);
  checksum_ = hexOf(parts.checksum);
}

std::string writeBinary(std::string sharedObject, const ProgramInfo& info, const Payload& payload) {
  std::string notes;
  appendNote(notes, Version, bytesOf(formatVersion));
  appendNote(notes, Program, encode(info));
  appendNote(notes, Checksum, std::string(checksumSize, '\0'));

  // Not EM_CUDA, which would tell NVIDIA's tools that this is a cubin.
  bool isCpu = info.target.architecture == Architecture::X86_64;
  SectionAppender sections(std::move(sharedObject), isCpu ? EM_X86_64 : EM_NONE);
  size_t checksumOffset = sections.add(notesSection, SHT_NOTE, notes) - checksumSize;
  sections.add(bitcodeSection, SHT_PROGBITS, payload.bitcode);
  sections.add(ptxSection, SHT_PROGBITS, payload.ptx);
  std::string file = std::move(sections).finish();
  return std::move(file.replace(checksumOffset, checksumSize, digestOf(file)));
}

std::string hashOf(std::string_view bytes) { return hexOf(digestOf(bytes)); }

} // namespace cruller::binary
