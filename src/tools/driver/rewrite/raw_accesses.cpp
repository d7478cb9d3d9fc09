// Finds the accesses that device code may make through raw pointers, and what each does; see runtime/raw_access.hpp.
// Types are left to the compiler and addresses to the core, so it is harmless to take an object for a pointer. A form
// that may be no expression is left alone.
#include <unordered_set>

#include <fmt/format.h>

#include "tools/driver/rewrite/operands.hpp"
#include "tools/driver/rewrite/raw_uses.hpp"

namespace fractile::driver {
namespace {

// A hint is the template argument that tells a wrap which memory its pointer leads to: a Space, or one of these.
constexpr const char* kAnyMemory = "::fractile::detail::kAnyMemory";
constexpr const char* kAnyMemoryIfPointer = "::fractile::detail::kAnyMemoryIfPointer";
constexpr const char* kAnyMemoryOrOffset = "::fractile::detail::kAnyMemoryOrOffset";

class RawAccessFinder {
public:
    RawAccessFinder(Editor& editor, const Tokens& tokens, AddressSpaces& spaces)
        : editor_(editor), tokens_(tokens), spaces_(spaces), uses_(tokens, spaces)
    {
    }

    std::vector<Wrap> Run(const std::vector<TokenRange>& users)
    {
        for (const auto visit : {&RawAccessFinder::NoteDeclaration, &RawAccessFinder::Visit}) {
            for (const TokenRange& range : users) {
                for (TokenIndex index = range.begin; index < range.end; ++index) {
                    (this->*visit)(index);
                }
            }
        }
        return std::move(wraps_);
    }

private:
    void NoteDeclaration(TokenIndex index)
    {
        const Token& token = tokens_[index];
        if (token == ":" && tokens_[index + 2].IsOneOf({";", ",", "="}) && tokens_[index - 1].IsName() &&
            KindOfScope(tokens_, token.parent) == ScopeKind::Class) {
            unbindable_.insert(tokens_[index - 1].text);
        } else if (token.IsOneOf({"packed", "__packed__"}) && tokens_[token.parent - 2] == "__attribute__") {
            NotePacked(token.parent - 2);
        } else if (token.IsOneOf({"class", "typename"}) && tokens_[index + 2].IsOneOf({",", ">", "="})) {
            typeParameters_.insert(tokens_[index + 1].text);
        } else if (token == "__ubuf__") {
            namesUb_ = true;
        } else if (token == "__gm__" && KindOfScope(tokens_, token.parent) == ScopeKind::Namespace) {
            const Declaration declaration = DeclarationAround(tokens_, index);
            for (const Declarator& declarator : declaration.declarators) {
                hasGmVariables_ |= !declaration.declaresTypes && declarator.pointers == 0 && !declarator.isFunction;
            }
        }
    }

    // Any word of the declaration may be the name of a packed member.
    void NotePacked(TokenIndex attribute)
    {
        const TokenIndex end = tokens_.Find({attribute, tokens_.Inside(tokens_[attribute].parent).end}, {";"});
        for (TokenIndex at = StatementStart(tokens_, attribute); at < end; ++at) {
            unbindable_.insert(tokens_[at].text);
        }
    }

    void Visit(TokenIndex index)
    {
        const Token& token = tokens_[index];
        if (token == "*" && uses_.IsUnary(index)) {
            const TokenRange operand = {index + 1, EndOfOperand(tokens_, spaces_, index + 1)};
            VisitElement(operand, {index, operand.end});
        } else if (token == "[" && !tokens_[index + 1].IsOneOf({"[", "]"})) {
            const TokenRange operand = OperandBefore(index);
            VisitElement(operand, {operand.begin, tokens_.After(index)});
        } else if (token.IsOneOf({"->", "."}) && IsDataMember(index + 1)) {
            const TokenRange whole = OperandBefore(index + 2);
            if (!whole.Empty() && RunsOnCore(index)) {
                Add(whole, whole, Wrap::Layer::Member, "AtMember", MemoryOf(whole));
            }
        } else if (tokens_[index + 1] == "(" &&
                   token.IsOneOf({"memcpy", "memmove", "memset", "__builtin_memcpy", "__builtin_memset"})) {
            VisitBlockCall(index);
        }
    }

    void VisitBlockCall(TokenIndex name)
    {
        const TokenIndex start = name - (tokens_[name - 1] == "::" && tokens_[name - 2] == "std" ? 2 : 0);
        if (uses_.IsUnary(start) && tokens_.Split(name + 1).size() == 3 && RunsOnCore(name)) {
            editor_.Erase({start, name});
            editor_.Replace(name, tokens_[name].text.ends_with("set") ? "::fractile::detail::SetRaw"
                                                                      : "::fractile::detail::CopyRaw");
        }
    }

    void VisitElement(TokenRange operand, TokenRange whole)
    {
        if (operand.Empty() || !RunsOnCore(whole.begin) || IsDeclarator(operand)) {
            return;
        }
        const SpaceType type = spaces_.OfExpression(operand);
        std::string hint = HintOf(type, 1);
        if (hint.empty() && MayBePointer(operand, type)) {
            const bool mayBeOffset = namesUb_ && typeParameters_.contains(type.className);
            hint = !MemoryOf(operand).empty() ? kAnyMemory : mayBeOffset ? kAnyMemoryOrOffset : kAnyMemoryIfPointer;
        }
        Add(operand, whole, Wrap::Layer::Access, "Through", hint);
    }

    void Add(TokenRange wrapped, TokenRange whole, Wrap::Layer layer, const char* function, const std::string& hint)
    {
        // The host runs such a function too, and must not pay for mere guesses.
        const bool isGuessOnHost =
            hint.starts_with(kAnyMemory) && tokens_.Has(FunctionAround(tokens_, whole.begin), {"__host_aicore__"});
        if (hint.empty() || isGuessOnHost || IsUnbindable(wrapped) || IsUnevaluated(whole.begin)) {
            return;
        }
        if (const char* use = uses_.Of(whole)) {
            wraps_.push_back(
                {wrapped, layer,
                 fmt::format("::fractile::detail::{}<::fractile::detail::RawUse::{}, {}>", function, use, hint)});
        }
    }

    // Empty unless the type names its memory, and has so many pointers or dimensions.
    std::string HintOf(const SpaceType& type, int indirections) const
    {
        if (type.space == nullptr || type.indirections != indirections) {
            return {};
        }
        // A variable that is declared in GM lies in the program here, and so outside all allocations.
        return hasGmVariables_ && !type.space->IsOnChip()
                   ? kAnyMemory
                   : fmt::format("static_cast<int>(::fractile::Space::{})", type.space->space);
    }

    // The hint for an object. Empty if no pointer leads to it.
    std::string MemoryOf(TokenRange object)
    {
        while (!object.Empty()) {
            const TokenIndex last = tokens_.Before(object.end);
            if (tokens_[last] == "[" || (last > object.begin && tokens_[last - 1] == "->")) {
                const TokenRange pointer = {object.begin, tokens_[last] == "[" ? last : last - 1};
                if (std::string hint = HintOf(spaces_.OfExpression(pointer), 1); !hint.empty()) {
                    return hint;
                }
                if (tokens_[last] != "[") {
                    return tokens_[last - 2] == "this" ? "" : kAnyMemory;
                }
                return tokens_[last - 2].IsOneOf({".", "->"}) && !MemoryOf(pointer).empty() ? kAnyMemory : "";
            }
            if (last <= object.begin || tokens_[last - 1] != ".") {
                return HintOf(spaces_.OfExpression(object), 0);
            }
            object.end = last - 1;
        }
        return {};
    }

    bool MayBePointer(TokenRange operand, const SpaceType& type)
    {
        const bool isTensor =
            type.indirections == 0 && (type.className == "LocalTensor" || type.className == "GlobalTensor");
        return !isTensor && tokens_[operand.end - 2] != "::" &&
               (operand.end != operand.begin + 1 || spaces_.MayBePointer(operand.begin));
    }

    bool RunsOnCore(TokenIndex index)
    {
        if (tokens_[index].parent != lastScope_) {
            lastScope_ = tokens_[index].parent;
            lastRunsOnCore_ = IsDeviceHead(tokens_, FunctionAround(tokens_, index));
        }
        return lastRunsOnCore_;
    }

    bool IsDataMember(TokenIndex name) const
    {
        const TokenIndex close = tokens_.ClosingAngle(name + 1);
        return tokens_[name].IsName() && !tokens_[name + 1].IsOneOf({"(", "::", ".", "{"}) &&
               (close == kNoToken || !tokens_[close + 1].IsOneOf({"(", "::", "{"}));
    }

    bool IsUnbindable(TokenRange range) const
    {
        for (TokenIndex at = range.begin; at < range.end && !unbindable_.empty(); at = tokens_.After(at)) {
            if (tokens_[at - 1].IsOneOf({".", "->"}) && unbindable_.contains(tokens_[at].text)) {
                return true;
            }
        }
        return false;
    }

    // Empty if it is a type, a declarator or the head of a lambda.
    TokenRange OperandBefore(TokenIndex end)
    {
        const TokenIndex start = StartOfOperand(tokens_, end);
        return uses_.IsUnary(start) ? TokenRange{start, end} : TokenRange{end, end};
    }

    bool IsDeclarator(TokenRange operand) const
    {
        // `T (*name)[N]`, seen from the bracket or from the star.
        const TokenIndex last = tokens_.Before(operand.end);
        if ((tokens_[last] == "(" && tokens_[last + 1].IsOneOf({"*", "&"}) && tokens_.Inside(last).end <= last + 3 &&
             (last > operand.begin || tokens_[last - 1] == ",")) ||
            (tokens_[operand.begin - 2] == "(" && tokens_[operand.end] == ")" &&
             tokens_[operand.end + 1].IsOneOf({"(", "["}))) {
            return true;
        }
        const TokenIndex parent = tokens_[operand.begin].parent;
        if (tokens_[parent] == "[" ||
            (tokens_[parent] == "(" && !IsControlHead(tokens_, parent) && tokens_[parent - 1] != "]" &&
             !tokens_[tokens_.After(parent)].IsOneOf({"{", "const", "noexcept", ":"}))) {
            return false;
        }
        return std::ranges::any_of(DeclarationAround(tokens_, operand.begin).declarators,
                                   [&](const Declarator& declarator) { return declarator.name.last == operand.begin; });
    }

    // Whether the expression is never evaluated, or only at compile time.
    bool IsUnevaluated(TokenIndex index) const
    {
        for (; tokens_[tokens_[index].parent].IsOneOf({"(", "["}); index = tokens_[index].parent) {
            if (tokens_[tokens_[index].parent - 1].IsOneOf({"sizeof", "decltype", "alignof", "noexcept", "constexpr",
                                                            "static_assert", "__builtin_offsetof", "typeof",
                                                            "__typeof__"})) {
                return true;
            }
        }
        const TokenIndex start = StatementStart(tokens_, index);
        return tokens_[start].IsOneOf({"using", "typedef", "constexpr"}) ||
               (tokens_[start] == "static" && tokens_[start + 1] == "constexpr");
    }

    Editor& editor_;
    const Tokens& tokens_;
    AddressSpaces& spaces_;
    RawUses uses_;
    std::vector<Wrap> wraps_;
    std::unordered_set<std::string_view> unbindable_; // bit-fields and packed members, which no reference can name
    std::unordered_set<std::string_view> typeParameters_;
    bool namesUb_ = false;
    bool hasGmVariables_ = false;
    TokenIndex lastScope_ = kNoToken;
    bool lastRunsOnCore_ = false;
};

} // namespace

std::vector<Wrap> WrapsOfRawAccesses(Editor& editor, const Tokens& tokens, AddressSpaces& spaces,
                                     const std::vector<TokenRange>& users)
{
    return RawAccessFinder(editor, tokens, spaces).Run(users);
}

} // namespace fractile::driver
