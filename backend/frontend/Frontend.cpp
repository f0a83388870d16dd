#include "frontend/Frontend.h"

#include "frontend/Blocks.h"
#include "frontend/ClangArguments.h"
#include "frontend/ClangFaults.h"
#include "frontend/KernelMetadata.h"
#include "frontend/KernelStubs.h"
#include "frontend/OwnOverloads.h"
#include "frontend/SourceFiles.h"
#include "passes/Kernels.h"

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cruller::frontend {
namespace {

/// By C99's rules a plain `inline` function defines nothing, and a call that is not inlined finds
/// no body. Kernels everywhere rely on one, so such a function becomes a weak definition.
class KeepInlineFunctions : public clang::ASTConsumer {
public:
  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    for (clang::Decl* declaration : declarations) {
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function && function->doesThisDeclarationHaveABody() && function->isInlined() &&
          function->isExternallyVisible() && !function->isInlineDefinitionExternallyVisible())
        function->addAttr(clang::WeakAttr::CreateImplicit(function->getASTContext()));
    }
    return true;
  }
};

class WatchClockMacros : public clang::PPCallbacks {
public:
  explicit WatchClockMacros(bool& reproducible) : reproducible_(reproducible) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                    clang::SourceRange, const clang::MacroArgs*) override {
    if (definition.getMacroInfo()->isBuiltinMacro() &&
        llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"},
                           name.getIdentifierInfo()->getName()))
      reproducible_ = false;
  }

private:
  bool& reproducible_;
};

/// Clang's own actions would go on to set up a target and a pass pipeline.
class EmitModule : public clang::ASTFrontendAction {
public:
  EmitModule(llvm::LLVMContext& context, binary::CompileResult& result)
      : context_(context), result_(result) {}

  std::unique_ptr<llvm::Module> module;

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<WatchClockMacros>(result_.reproducible));
    auto generator = clang::CreateLLVMCodeGen(compiler, "program", context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    if (!compiler.getLangOpts().CPlusPlus)
      consumers.push_back(std::make_unique<KeepInlineFunctions>());
    consumers.push_back(createOverloadMerger());
    consumers.push_back(createSyntaxMender());
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override { module = generator_->ReleaseModule(); }

  llvm::LLVMContext& context_;
  binary::CompileResult& result_;
  clang::CodeGenerator* generator_ = nullptr;
};

std::unique_ptr<llvm::Module> runClang(llvm::LLVMContext& context,
                                       const binary::CompileRequest& request,
                                       const binary::BuildOptions& options,
                                       binary::CompileResult& result, llvm::raw_ostream& log) {
  std::vector<std::string> arguments = clangArguments(request, options);
  std::vector<const char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());

  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions defaults;
  clang::DiagnosticsEngine argumentDiagnostics(clang::DiagnosticIDs::create(), defaults,
                                               new clang::TextDiagnosticPrinter(log, defaults));
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, argumentDiagnostics))
    return nullptr;
  // -O0 would mark every function noinline, in the fast form of a -debug build too.
  invocation->getCodeGenOpts().setInlining(clang::CodeGenOptions::NormalInlining);

  clang::CompilerInstance compiler(invocation);
  compiler.setVirtualFileSystem(sourceFiles(request, result));
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
  compiler.setVerboseOutputStream(log);
  EmitModule action(context, result);
  return compiler.ExecuteAction(action) ? std::move(action.module) : nullptr;
}

std::string withoutProgramDirectory(llvm::StringRef log) {
  return llvm::join(llvm::split(log, programDirectory), "");
}

} // namespace

std::unique_ptr<llvm::Module> compileSource(llvm::LLVMContext& context,
                                            const binary::CompileRequest& request,
                                            const binary::BuildOptions& options,
                                            binary::CompileResult& result) {
  if ((options.standard == "CL2.0" || options.isCxx()) &&
      !llvm::is_contained(request.device.extensions, "__opencl_c_generic_address_space")) {
    result.log +=
        "error: the device does not support -cl-std=" + options.standard + "; try -cl-std=CL3.0\n";
    return nullptr;
  }

  std::string log;
  llvm::raw_string_ostream stream(log);
  std::unique_ptr<llvm::Module> module = runClang(context, request, options, result, stream);
  result.log += withoutProgramDirectory(log);
  if (!module) return nullptr;

  foldKernelStubs(*module);
  if (options.isCxx()) mendDestructorStubs(*module);
  recordOptions(*module, options);
  return module;
}

void recordOptions(llvm::Module& module, const binary::BuildOptions& options) {
  prepareBlocks(module, options);
  if (options.denormsAreZero)
    for (llvm::Function* kernel : passes::kernelsOf(module)) kernel->addFnAttr(flushesDenormals);
}

} // namespace cruller::frontend
