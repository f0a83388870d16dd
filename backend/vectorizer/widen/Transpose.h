// Moves between *records*, the elements of each lane one after another as they lie in memory, and
// *fields*, one vector for each element. x86 shuffles are cheap only within 16-byte blocks, so
// whole blocks are put in place first, which loads and stores do for free.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cruller::vectorizer {

using Fields = llvm::SmallVector<llvm::Value*, 4>;

/// How many elements of the type fill a block, if records of this type are made of whole blocks
/// and `lanes` lanes of a field are too.
std::optional<unsigned> elementsPerBlock(llvm::Type* record, unsigned lanes);

/// `block(lane, first)` gives a block's worth of one lane's elements.
Fields fieldsFromBlocks(llvm::IRBuilderBase& builder, llvm::Type* record, unsigned lanes,
                        llvm::function_ref<llvm::Value*(unsigned, unsigned)> block);

/// Hands each such block to `consume(lane, first, block)`.
void fieldsToBlocks(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> fields,
                    llvm::function_ref<void(unsigned, unsigned, llvm::Value*)> consume);

llvm::Value* fieldOfRecords(llvm::IRBuilderBase& builder, llvm::Value* records, unsigned lanes,
                            unsigned field);

llvm::Value* recordsFromFields(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> fields);

} // namespace cruller::vectorizer
