#include "targets/cpu/ZeroExtensions.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// LLVM does not install the header that numbers x86's instructions.
const MCInstrDesc& move32(const TargetInstrInfo& instructions) {
  return instructions.get(*find_if(seq(instructions.getNumOpcodes()), [&](unsigned opcode) {
    return instructions.getName(opcode) == "MOV32rr";
  }));
}

/// Puts a real move before each extension of a value that no instruction is sure to have written.
class ZeroExtensions : public MachineFunctionPass {
public:
  ZeroExtensions() : MachineFunctionPass(id) {}

  StringRef getPassName() const override { return "Mend zero extensions"; }

  bool runOnMachineFunction(MachineFunction& function) override {
    MachineRegisterInfo& registers = function.getRegInfo();
    const TargetSubtargetInfo& processor = function.getSubtarget();
    bool changed = false;
    for (MachineBasicBlock& block : function)
      for (MachineInstr& extension : block) {
        if (!extension.isSubregToReg()) continue;
        MachineOperand& source = extension.getOperand(2);
        const MachineInstr* definition = registers.getVRegDef(source.getReg());
        if (processor.getRegisterInfo()->getSubRegIdxSize(extension.getOperand(3).getImm()) != 32 ||
            !(definition->isCopy() || definition->isPHI()))
          continue;
        static const MCInstrDesc& move = move32(*processor.getInstrInfo());
        Register moved = registers.cloneVirtualRegister(source.getReg());
        BuildMI(block, extension, extension.getDebugLoc(), move, moved).add(source);
        source.setReg(moved);
        changed = true;
      }
    return changed;
  }

private:
  static inline char id = 0;
};

} // namespace

void mendZeroExtensions() {
  static RegisterTargetPassConfigCallback registration(
      [](TargetMachine& machine, PassManagerBase&, TargetPassConfig* passes) {
        if (machine.getTargetTriple().isX86())
          passes->insertPass(&FinalizeISelID, new ZeroExtensions);
      });
}

} // namespace cruller::cpu
