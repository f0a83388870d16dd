#include "builder/PlainerSpirv.h"

#include "builder/SpirvWords.h"

#include <unordered_map>

namespace cruller::builder {
namespace {

using Words = std::span<const uint32_t>;

/// The index with which OpVectorShuffle leaves an element undefined.
constexpr uint32_t anyElement = UINT32_MAX;

void write(std::vector<uint32_t>& to, spv::Op opcode, std::initializer_list<uint32_t> operands) {
  to.push_back(firstWord(opcode, 1 + operands.size()));
  to.insert(to.end(), operands);
}

class Rewriter {
public:
  std::vector<uint32_t> run(Words module, unsigned minor) {
    declarations_.assign(module.begin(), module.begin() + headerWords);
    // Modules seldom use what their version has added.
    declarations_[versionWord] = std::min(module[versionWord], versionOf(minor));
    for (Words rest = module.subspan(headerWords); !rest.empty();) {
      const Words instruction = rest.first(rest[0] >> spv::WordCountShift);
      rest = rest.subspan(instruction.size());
      if (opcodeOf(instruction[0]) == spv::OpFunction) out_ = &functions_;
      remember(instruction);
      if (!rewrite(instruction)) out_->insert(out_->end(), instruction.begin(), instruction.end());
    }
    for (size_t position : modesWithIds_) spellOutMode(&declarations_[position]);
    declarations_.insert(declarations_.end(), functions_.begin(), functions_.end());
    return std::move(declarations_);
  }

private:
  struct Vector {
    uint32_t element;
    uint32_t width;
  };

  void remember(Words instruction) {
    const spv::Op opcode = opcodeOf(instruction[0]);
    bool hasResult = false, hasType = false;
    spv::HasResultAndType(opcode, &hasResult, &hasType);
    if (hasType) typeOf_[instruction[2]] = instruction[1];
    if (opcode == spv::OpConstant || opcode == spv::OpSpecConstant)
      constants_[instruction[2]] = instruction[3];
    if (opcode == spv::OpExecutionModeId && out_ == &declarations_)
      modesWithIds_.push_back(declarations_.size());
    if (opcode == spv::OpTypeVector) vectors_[instruction[1]] = {instruction[2], instruction[3]};
    if (opcode == spv::OpTypeBool) scalarBits_[instruction[1]] = 1;
    if (opcode == spv::OpTypeInt || opcode == spv::OpTypeFloat)
      scalarBits_[instruction[1]] = instruction[2];
  }

  /// False for an instruction that stays as it is.
  bool rewrite(Words instruction) {
    switch (opcodeOf(instruction[0])) {
    case spv::OpDecorateString:
    case spv::OpMemberDecorateString: return true;
    case spv::OpConstantNull: return writeZero(instruction[1], instruction[2]);
    case spv::OpCompositeConstruct: return construct(instruction);
    case spv::OpVectorShuffle: return shuffle(instruction);
    case spv::OpImageSampleExplicitLod: return dropHint(instruction);
    default: return false;
    }
  }

  /// The translator takes a mode's numbers only as literals.
  void spellOutMode(uint32_t* instruction) {
    constexpr size_t modeWord = 2;
    const size_t count = instruction[0] >> spv::WordCountShift;
    const std::span operands(instruction + modeWord + 1, instruction + count);
    if (!std::ranges::all_of(operands, [&](uint32_t id) { return constants_.contains(id); }))
      return;
    switch (uint32_t& mode = instruction[modeWord]) {
    case spv::ExecutionModeLocalSizeId: mode = spv::ExecutionModeLocalSize; break;
    case spv::ExecutionModeLocalSizeHintId: mode = spv::ExecutionModeLocalSizeHint; break;
    case spv::ExecutionModeSubgroupsPerWorkgroupId:
      mode = spv::ExecutionModeSubgroupsPerWorkgroup;
      break;
    default: return;
    }
    instruction[0] = firstWord(spv::OpExecutionMode, count);
    for (uint32_t& operand : operands) operand = constants_[operand];
  }

  bool writeZero(uint32_t type, uint32_t result) {
    const uint32_t bits = scalarBits_[type];
    if (bits == 1)
      write(*out_, spv::OpConstantFalse, {type, result});
    else if (bits > 32)
      write(*out_, spv::OpConstant, {type, result, 0, 0});
    else if (bits != 0)
      write(*out_, spv::OpConstant, {type, result, 0});
    return bits != 0;
  }

  /// Beside this hint, the translator takes level 0 for a level of a mipmap.
  bool dropHint(Words instruction) {
    constexpr size_t maskWord = 5;
    out_->insert(out_->end(), instruction.begin(), instruction.end());
    (out_->end() - instruction.size())[maskWord] &= ~uint32_t{spv::ImageOperandsNontemporalMask};
    return true;
  }

  /// The translator takes only constants.
  bool construct(Words instruction) {
    const bool isVector = vectors_.contains(instruction[1]);
    std::vector<uint32_t> parts;
    for (uint32_t part : instruction.subspan(3)) {
      if (isVector)
        appendElements(parts, part);
      else
        parts.push_back(part);
    }
    assemble(instruction[1], instruction[2], parts);
    return true;
  }

  /// The translator takes only two vectors of one width.
  bool shuffle(Words instruction) {
    if (typeOf_[instruction[3]] == typeOf_[instruction[4]]) return false;
    std::vector<uint32_t> elements, parts;
    appendElements(elements, instruction[3]);
    appendElements(elements, instruction[4]);
    for (uint32_t index : instruction.subspan(5)) {
      if (index != anyElement && index >= elements.size()) return false;
      parts.push_back(elements[index == anyElement ? 0 : index]);
    }
    assemble(instruction[1], instruction[2], parts);
    return true;
  }

  void appendElements(std::vector<uint32_t>& to, uint32_t value) {
    constexpr uint32_t widest = 16;
    auto vector = vectors_.find(typeOf_[value]);
    if (vector == vectors_.end()) return to.push_back(value);
    for (uint32_t index = 0; index < std::min(vector->second.width, widest); ++index)
      write(*out_, spv::OpCompositeExtract,
            {vector->second.element, to.emplace_back(newId()), value, index});
  }

  void assemble(uint32_t type, uint32_t result, Words parts) {
    uint32_t whole = parts.empty() ? result : newId();
    write(declarations_, spv::OpUndef, {type, whole});
    for (uint32_t index = 0; index < parts.size(); ++index) {
      const uint32_t next = index + 1 == parts.size() ? result : newId();
      write(*out_, spv::OpCompositeInsert, {type, next, parts[index], whole, index});
      whole = next;
    }
  }

  uint32_t newId() { return declarations_[boundWord]++; }

  std::vector<uint32_t> declarations_;
  std::vector<uint32_t> functions_;
  std::vector<uint32_t>* out_ = &declarations_;
  /// Where they lie in declarations_, ahead of the constants that they name.
  std::vector<size_t> modesWithIds_;
  // By id.
  std::unordered_map<uint32_t, uint32_t> constants_;
  std::unordered_map<uint32_t, uint32_t> typeOf_;
  std::unordered_map<uint32_t, uint32_t> scalarBits_;
  std::unordered_map<uint32_t, Vector> vectors_;
};

} // namespace

std::vector<uint32_t> plainerSpirv(Words module, unsigned minor) {
  return Rewriter().run(module, minor);
}

} // namespace cruller::builder
