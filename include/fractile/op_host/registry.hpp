// The tiling functions of a program, by their operator's type. There is one table, however many registries a test
// makes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <vector>

#include <fractile/arch/target.hpp>
#include <fractile/op_host/contexts.hpp>

namespace fractile::op_host {

struct OperatorFunctions {
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*tiling_parse)(gert::TilingParseContext*) = nullptr;
};

OperatorFunctions& AddOperator(const char* type);

// Null if the operator has registered nothing.
const OperatorFunctions* FindOperator(const char* type);

// A shared library registers its functions as it loads. If it cannot load, the log says why.
bool LoadOperators(const char* path);

} // namespace fractile::op_host

namespace gert {

class OpImplRegisterV2 {
public:
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

    explicit OpImplRegisterV2(const char* type) : functions_(&fractile::op_host::AddOperator(type)) {}

    // A test brings the buffer for the tiling data, the compile info, and the values of inputs. So the size of the
    // first, the type of the second and the list of the third have no effect.
    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*mostBytes*/ = 0)
    {
        functions_->tiling = function;
        return *this;
    }

    template <class CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function)
    {
        functions_->tiling_parse = function;
        return *this;
    }

    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }

private:
    fractile::op_host::OperatorFunctions* functions_;
};

struct OppSoDesc {
    OppSoDesc(std::vector<ge::AscendString> libraries, const ge::AscendString& /*package*/)
        : paths(std::move(libraries))
    {
    }

    std::vector<ge::AscendString> paths;
};

struct OpImplSpaceRegistryV2 {
    const fractile::op_host::OperatorFunctions* GetOpImpl(const char* type) const
    {
        return fractile::op_host::FindOperator(type);
    }

    ge::graphStatus AddSoToRegistry(const OppSoDesc& libraries)
    {
        for (const ge::AscendString& path : libraries.paths) {
            if (!fractile::op_host::LoadOperators(path.GetString())) {
                return ge::GRAPH_FAILED;
            }
        }
        return ge::GRAPH_SUCCESS;
    }
};

struct OpImplRegistry : OpImplSpaceRegistryV2 {
    static OpImplRegistry& GetInstance()
    {
        static OpImplRegistry registry;
        return registry;
    }
};

struct DefaultOpImplSpaceRegistryV2 {
    static DefaultOpImplSpaceRegistryV2& GetInstance()
    {
        static DefaultOpImplSpaceRegistryV2 registries;
        return registries;
    }

    std::shared_ptr<OpImplSpaceRegistryV2> GetSpaceRegistry() const
    {
        return std::make_shared<OpImplSpaceRegistryV2>();
    }
    void SetSpaceRegistry(const std::shared_ptr<OpImplSpaceRegistryV2>& /*registry*/) {}
};

} // namespace gert

#define IMPL_OP_OPTILING(type)                                                                                         \
    [[maybe_unused]] static const ::gert::OpImplRegisterV2 FRACTILE_JOIN(fractileTilingOf##type, __COUNTER__) =        \
        ::gert::OpImplRegisterV2(#type)

// The same headers of the vendor bring the rest of its framework, which must not fail in silence.
#define IMPL_OP_INFERSHAPE(type)                                                                                       \
    FRACTILE_PRAGMA(GCC error "shape inference is out of Fractile's scope; leave this file out of the tests' build")
