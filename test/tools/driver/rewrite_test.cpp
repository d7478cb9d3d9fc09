// The rewriter on small texts. programs/dialect.asc shows that its output means the right thing.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tools/driver/rewrite/editor.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

using namespace fractile::driver;

namespace {

std::string RewriteText(const std::string& source) { return Rewrite("# 1 \"k.asc\"\n" + source).text; }

// The tokens alone, with nothing between them.
std::string Squeezed(const std::string& text)
{
    const Tokens tokens(text);
    std::string squeezed;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        squeezed += tokens[index].text;
    }
    return squeezed;
}

// The location that each MakeMemPtr gains, or "-".
std::string Locations(const std::string& source)
{
    const std::string text = RewriteText(source);
    const Tokens tokens(text);
    std::string locations;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "MakeMemPtr") {
            const TokenIndex close = tokens.ClosingAngle(index + 1);
            locations.append(locations.empty() ? "" : " ").append(close == kNoToken ? "-" : tokens[close - 1].text);
        }
    }
    return locations;
}

std::string LocationIn(const std::string& statements)
{
    return Locations("void f(__gm__ half* gm, __ubuf__ int* ub, int n) { __cbuf__ half x[8], grid[2][8]; " +
                     statements + "; }");
}

std::string ErrorOf(const std::string& source)
{
    try {
        RewriteText(source);
    } catch (const SourceError& error) {
        return error.what();
    }
    return "no error";
}

} // namespace

TEST_CASE("text that only looks like the dialect is left alone")
{
    for (const std::string source : {
             "const char* s = \"k<<<1>>>(\\\"__global__\";",
             "auto s = R\"(k<<<1>>>())\"; auto t = u8R\"a(\n)\" __cbuf__ int x[2]; <<<\n# 7 \"z\"\n)a\";",
             "// k<<<1>>>()\n/* __cbuf__\n <<< */ int x;",
             "char q = '\"', r = '\\''; long n = 1'000'000; auto s = \"<<<\";",
             "friend S& operator<<<T>(S&, T); friend S& operator<< <>(S&, T);",
             "A<B<C<int>>> f(int); int y = g<B<C<int>>>(1) << 2 >> 1;",
             "int my__cbuf__[2]; void f() { MakeMemPtr(p); MakeMemPtr<Location::L1>(p); }",
             "void f( { ] ) } }",
             "int f(int host) { int a[host] __attribute__((unused)); return a[host] and [host] {return 1 / host;}();}",
         }) {
        CHECK(RewriteText(source) == "# 1 \"k.asc\"\n" + source);
    }
}

TEST_CASE("a launch takes in the whole kernel expression and no more")
{
    const std::pair<std::string, std::string> cases[] = {
        {"", "k"},
        {"return", "::a::b<int>::k<A<B<2>>, (1 > 2), 1 << 2>"},
        {"if (a) x(); else", "::k"},
        {"if (f(a))", "(*p)"},
        {"while (a)", "table[i][j]"},
        {"(void)", "this->s.template k<T>"},
        {"a < b ? x() :", "Pick<T>(1)[2]"},
        {"{}", "a->b().c"},
        {"x = y <", "k<a < b, c::d<e>>"},
    };
    for (const auto& [before, kernel] : cases) {
        const std::string source = fmt::format(
            "template <bool = a < b> __global__ void k(); void f() {{ {} {}<<<g<a<b<c>>>(n) >> 1, 0>>>(x, y); }}",
            before, kernel);
        const std::string expected =
            fmt::format("template <bool = a < b> void k(); void f() {{ {} ::fractile::detail::Chevrons(g<a<b<c>>>(n) "
                        ">> 1, 0).Submit(({}(x, y), 0)); }}",
                        before, kernel);
        CHECK(Squeezed(RewriteText(source)) == Squeezed(expected));
    }
}

TEST_CASE("every token of the user's keeps its file, line and column")
{
    const std::string source = "# 5 \"dir/k \\\"1\\\".h\" 1\n"
                               "__global__ __mix__(1,\n 2) void u1(__gm__ int* u2) { u3;\n"
                               "#pragma unroll 4\n"
                               "  __ca__ u4 x[u5], y[2]; MakeMemPtr(x + u6); u7; }\n"
                               "# 40 \"m.asc\" 2\n"
                               "void f() { u8\n <<<u9,\n# 42 \"m.asc\" 3 4\n u10\n# 42 \"m.asc\"\n>>>\n(u11); u12; }\n";
    const auto places = [](const std::string& text) {
        const Tokens tokens(text);
        std::map<std::string, std::string> result;
        for (TokenIndex index = 0; index < tokens.Size(); ++index) {
            const Token& token = tokens[index];
            if (token.text.starts_with('u') && std::isdigit(token.text.back()) != 0) {
                result[std::string(token.text)] = tokens.Files()[token.file].path + ":" + std::to_string(token.line) +
                                                  ":" + std::to_string(token.column);
            }
        }
        return result;
    };
    const Rewritten rewritten = Rewrite(source);
    CHECK(places(source).at("u3") == "dir/k \"1\".h:6:30");
    CHECK(places(rewritten.text) == places(source));
    CHECK(rewritten.text.find("pragma") == std::string::npos);
}

TEST_CASE("a __ubuf__ pointer is made real just where it is followed")
{
    // @ stands for the call that is expected, and $ for its end.
    for (const std::string statement : {
             "n = *@p$ + @p$[1] * *@(p + 2)$; *@p++$ = (int)*@(__ubuf__ char*)n$",
             "g(n * @p$[0], n & @s.q$[1], @((__ubuf__ S*)n)$->n, @reinterpret_cast<__ubuf__ int*>(n)$[0])",
             "auto r = p; if (*@r$ < n && n > 2) @(r)$[n] = @s.q$[@p$[0]]",
             "__ubuf__ int *a = p, *b = &p[1], *c[2], (*d)[4] = 0; int* e = p; @c[0]$[1] = **c",
             "for (auto* r = p; r != p + 2; ++r) [](__ubuf__ int* a) { return *@a$; }(r)",
             "if (p) [[likely]] n = *gm * gm[n] * s.n; int* other = &n; *other = 1",
         }) {
        std::string source;
        std::string expected;
        for (const char letter : statement) {
            source += letter == '@' || letter == '$' ? "" : std::string(1, letter);
            expected += letter == '@' ? " ::fractile::detail::Followed(" : std::string(1, letter == '$' ? ')' : letter);
        }
        const std::string head = "struct S { __ubuf__ int* q; int n; }; void f(__ubuf__ int* p, __gm__ int* gm, S s) {";
        std::string plain = Squeezed(head + expected + ";}");
        for (const std::string_view qualifier : {"__ubuf__", "__gm__"}) {
            for (size_t at = 0; (at = plain.find(qualifier)) != std::string::npos;) {
                plain.erase(at, qualifier.size());
            }
        }
        CHECK(Squeezed(RewriteText(head + source + ";}")) == plain);
    }
}

TEST_CASE("device code announces its raw accesses, with what each does")
{
    // The first letters of the uses, in the order in which the wrapped expressions start; B is for one that may bind.
    const auto uses = [](const std::string& body, const std::string& marker = "__aicore__") {
        const std::string text =
            RewriteText("struct S { int n, a[2], bits : 3; int f(); }; int Value(int v) { return v; }"
                        "void Set(int& v) { v = 1; } template <class T> " +
                        marker + " void f(__gm__ int* p, __gm__ S* s, T t, int n) {" + body + ";}");
        const Tokens tokens(text);
        std::string letters;
        for (TokenIndex index = 0; index < tokens.Size(); ++index) {
            if (tokens[index] == "RawUse") {
                letters += tokens[index + 2] == "Reference" ? 'B' : tokens[index + 2].text.front();
            }
        }
        return letters;
    };
    CHECK(uses("p[0] = *p + n * p[1]; (*p)++; p[n] >>= 1; p[1] *= 2; --*p; *p++ = 0") == "WRRUUUUW");
    CHECK(uses("s->n = s[1].n + (*s).n; n = s->a[1]; t[0] = *t") == "WRRRBWR");
    CHECK(uses("int& r = p[0]; Set(p[1]); Value(p[2]); n = static_cast<int>(p[3]); while (*p) {}") == "BBRRR");
    CHECK(uses("int a[2], *b[2], (*c)[2], *d, **e; a[0] = sizeof(p[0]) + sizeof(T[2]); using U = T[2]").empty());
    CHECK(uses("d = &p[1]; d = (int*)&s->n; s->f(); s->bits = 1; [&](int* q[2]) -> int { return n * n; }").empty());
    CHECK(uses("p[0] = t[0]", "__host_aicore__") == "W");
    CHECK(uses("p[0] = t[0]", "").empty());
}

TEST_CASE("MakeMemPtr gains the location of every on-chip qualifier")
{
    CHECK(Locations("void f(__ubuf__ T* a, __cbuf__ T* b, __ca__ T* c, __cb__ T* d, __cc__ T* e, __biasbuf__ T* g,"
                    "       __fbuf__ T* h, __ssbuf__ T* i, __gm__ T* j, T* k) {"
                    "  MakeMemPtr(a); MakeMemPtr(b); MakeMemPtr(c); MakeMemPtr(d); MakeMemPtr(e); MakeMemPtr(g);"
                    "  Te::MakeMemPtr(h); MakeMemPtr(i); MakeMemPtr(j); MakeMemPtr(k); }") ==
          "UB L1 L0A L0B L0C BIAS FIXBUF SSBUF - -");
    CHECK(Squeezed(RewriteText("using L = GetAttributeLocation<__ca__ Box<T>*>;")) ==
          "usingL=GetAttributeLocation<Box<T>*,::AscendC::Te::Location::L0A>;");
}

TEST_CASE("the location follows pointer expressions")
{
    for (const std::string expression :
         {"x", "(x)", "x + n", "n * 2 + x", "x + (n - 1) * 2 - 1", "&x[n]", "&*x", "grid[1]", "&grid[1][n]", "*grid",
          "n > 1 ? x : x + 1", "(int8_t*)x", "(__cbuf__ T*)n + 1", "reinterpret_cast<__cbuf__ Box<A, B>*>(0)",
          "static_cast<half*>((void*)x)", "x + ub[0]", "(x + 1) + Size<A, B>()"}) {
        CAPTURE(expression);
        CHECK(LocationIn("MakeMemPtr(" + expression + ")") == "L1");
    }
    for (const std::string expression : {"gm", "gm + ub[0]", "gm + *ub", "gm + (x + 4 - x)", "&gm[ub[1]]",
                                         "gm + sizeof(x)", "Pick(x)", "(__gm__ half*)x", "gm + (uint64_t)x", "x[0]"}) {
        CAPTURE(expression);
        CHECK(LocationIn("MakeMemPtr(" + expression + ")") == "-");
    }
}

TEST_CASE("the location follows declarations and their scopes")
{
    CHECK(LocationIn("auto a = x + 8, b = gm; auto* c = &a[1]; const auto& d = grid; half* e = c;"
                     "MakeMemPtr(a); MakeMemPtr(b); MakeMemPtr(c); MakeMemPtr(d[1]); MakeMemPtr(e)") ==
          "L1 - L1 L1 L1");
    CHECK(LocationIn("{ MakeMemPtr(x); __gm__ half* x = gm; MakeMemPtr(x); } MakeMemPtr(x)") == "L1 - L1");
    CHECK(LocationIn("for (auto x = ub; x; ++x) MakeMemPtr(x); MakeMemPtr(x)") == "UB L1");
    CHECK(LocationIn("if (auto x = gm; x) { } else { MakeMemPtr(x); } MakeMemPtr(x)") == "- L1");
    CHECK(LocationIn("auto g = [&, y = x](__ca__ T* x) { MakeMemPtr(x); MakeMemPtr(y); }; MakeMemPtr(x)") ==
          "L0A L1 L1");
    CHECK(LocationIn("g(n * x[0], MakeMemPtr(x)); if (n * x[1]) { MakeMemPtr(x); }") == "L1 L1");
    CHECK(LocationIn("__ca__ T* sides[2] = {0, 0}; T __cb__* p, *q; __cc__ T (*rows)[4];"
                     "MakeMemPtr(sides[n]); MakeMemPtr(q); MakeMemPtr(rows[1])") == "L0A L0B L0C");
    CHECK(LocationIn("switch (n) { case A::b: __ca__ T* p; MakeMemPtr(p); }") == "L0A");
    CHECK(Locations("void f(__ca__ T p[4]) { MakeMemPtr(p); } void g(T* p) { MakeMemPtr(p); }") == "L0A -");
    CHECK(Locations("using P = __cb__ T*; typedef __cc__ float* Q; template <class T> __ubuf__ T* Next(int);"
                    "void f(P p) { MakeMemPtr(p); MakeMemPtr((Q)0); MakeMemPtr(Next<half>(1) + 2); }") == "L0B L0C UB");
    CHECK(LocationIn("auto a = a; MakeMemPtr(a)") == "-");
}

TEST_CASE("the location follows members")
{
    const std::string classes = "struct Left { __ca__ T* data; Left(); void Use(); __cbuf__ T* staged; };"
                                "template <class T> class Right final : Base<T> {"
                                "  void Early() { MakeMemPtr(data); MakeMemPtr(this->data); }"
                                "  private: __cb__ T* data = nullptr; };";
    CHECK(Locations(classes) == "L0B L0B");
    CHECK(Locations(classes + "void Left::Use() { MakeMemPtr(data); } Left::Left() : a{1}, b{2} { MakeMemPtr(data); }"
                              "template <class T> void Right<T>::Late(T* data) { MakeMemPtr(data); }") ==
          "L0B L0B L0A L0A -");
    CHECK(Locations(classes + "void f(const Left& l, Right<int>* r, Any a) { auto copy = l;"
                              "  MakeMemPtr(copy.data); MakeMemPtr(r->data + 1); MakeMemPtr(a.staged); }"
                              "struct Child : Left { void f() { MakeMemPtr(staged); } };") == "L0B L0B L0A L0B L1 L1");
}

TEST_CASE("only arrays that live on the chip are reserved")
{
    const auto reserves = [](const std::string& statement) {
        return RewriteText("void f() { " + statement + " }").find("OnChipArray") != std::string::npos;
    };
    CHECK(reserves("__ubuf__ typename A<B, 2>::Type x[N < 2 ? 1 : 2];"));
    CHECK(reserves("typedef __ubuf__ int Tile[4]; Tile x;"));
    CHECK(reserves("auto g = [] { __ubuf__ unsigned char x[4]; };"));
    CHECK_FALSE(reserves("__gm__ int x[4];"));
    CHECK_FALSE(reserves("__ubuf__ int* x[4];"));
    CHECK_FALSE(reserves("using P = __ubuf__ int*; P x[4];"));
    CHECK_FALSE(reserves("__ubuf__ int (&x)[4] = y, (*z)[4];"));
    CHECK_FALSE(reserves("typedef __ubuf__ int Tile[4];"));
    CHECK_FALSE(reserves("void g(__ubuf__ int x[4]);"));
    CHECK_FALSE(reserves("Box<__ubuf__ int> x[4];"));
}

TEST_CASE("a function for both sides becomes a template only if it has a rival")
{
    CHECK(RewriteText("__host_aicore__ int f(long); int g() { return f(1); }").find("template") == std::string::npos);
    CHECK(Squeezed(RewriteText("static __host__ __aicore__ int f(long); namespace n { int f(unsigned); }")) ==
          "template<class...>staticintf(long);namespacen{intf(unsigned);}");
}

TEST_CASE("host code never calls a device-only overload")
{
    const auto callIn = [](const std::string& code) {
        const std::string overloads = "namespace AscendC { short f(short); } __host_aicore__ long f(long);";
        return Squeezed(RewriteText(overloads + code)).find("f<>(") != std::string::npos;
    };
    CHECK(callIn("int main() { return [] { return f(70000); }(); }"));
    CHECK(callIn("__aicore__ int f(unsigned); struct Plan { int Size() const { return f(1); } };"));
    CHECK_FALSE(callIn("__aicore__ int g() { return [] { return f(1); }(); }"));
    CHECK_FALSE(callIn("__global__ void k() { f(1); }"));
    CHECK_FALSE(callIn("int main() { return AscendC::f(1) + plan.f(1); }"));
    CHECK_FALSE(callIn("int f(char); int main() { return f(1); }"));
    CHECK_FALSE(callIn("struct Plan { int f(int); int Size() { return f(1); } };"));
    CHECK_FALSE(callIn("int main() { auto f = other; return f(1); }"));
}

TEST_CASE("a misuse of the dialect is an error at its line")
{
    const std::pair<std::string, std::string> cases[] = {
        {"void f() {\nk<<<1>>(x); }", "malformed launch"},
        {"void f() {\nk<<<>>>(x); }", "malformed launch"},
        {"void f() {\n<<<1>>>(x); }", "malformed launch"},
        {"void f() {\nk<<<1>>>; }", "malformed launch"},
        {"\n__global__ int k() { return 1; }", "the kernel 'k' returns a value"},
        {"void f() {\nKERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY); }", "KERNEL_TASK_TYPE_DEFAULT stands outside"},
        {"\n__cbuf__ half x[2];", "the __cbuf__ array 'x' is outside a function"},
        {"struct S {\n__cbuf__ half x[2]; };", "the __cbuf__ array 'x' is outside a function"},
        {"void f() {\n__ca__ half x[2] = {}; }", "the __ca__ array 'x' has an initialiser"},
        {"void f() {\n__ca__ half x[]; }", "the __ca__ array 'x' has no size"},
        {"__aicore__ void f(__gm__ T*); __aicore__ void f(__ubuf__ T*);\n__aicore__ void g(P p) { f(p); }",
         "'f' is overloaded by address space"},
        {"__aicore__ void f(__gm__ T*); __aicore__ void f(T*);\ntemplate <class P> __aicore__ void g(P p) { f(p); }",
         "'f' is overloaded by address space"},
        {"\n__aicore__ void f() { g<g_coreType>(); }", "this file's device code is entered from outside"},
        {"void f() {\nMakeMemPtr(" + std::string(9999, '(') + "x" + std::string(9999, ')') + "); }",
         "this pointer is nested"},
        {"\n__simt_vf__ inline void f() {}", "'__simt_vf__': SIMT kernels are out of Fractile's scope"},
        {"__global__ void k(int* x) {\nx[threadIdx.x] = blockIdx.x; }", "'threadIdx': SIMT kernels"},
        {"void f() {\nAscendC::Simt::VF_CALL<g>(AscendC::Simt::Dim3(4)); }", "'Simt': SIMT kernels"},
        {"\nextern __global__ __aicpu__ int k();", "'__aicpu__': AI CPU kernels are out of Fractile's scope"},
        {"struct S {\nAscendC::Hccl<> hccl; };", "'Hccl': collectives"},
        {"void f() {\nauto p = GetHcclContext<0>(); }", "'GetHcclContext': collectives"},
    };
    for (const auto& [source, text] : cases) {
        const std::string expected = "k.asc:2: error: " + text;
        CHECK(ErrorOf(source).substr(0, expected.size()) == expected);
    }
}

TEST_CASE("a program may take the names of what is out of scope for its own")
{
    CHECK_NOTHROW(RewriteText("struct Hccl {}; Hccl own; namespace Simt { int n; } int m = Simt::n;"));
    CHECK_NOTHROW(RewriteText("int f(Point blockIdx, Plan plan) { return blockIdx.x + plan.threadIdx.x; }"));
}

TEST_CASE("our headers lose what nothing names, and keep all that may be used unnamed")
{
    const std::string header = R"(
        namespace fractile {
        struct Used { int Member(); }; inline int Used::Member() { return Helper(); }
        struct Spare { int Member(); }; inline int Spare::Member() { return SpareHelper(); }
        template <class T = int> int Helper(T = {}); constexpr int SpareHelper() { return 1; }
        enum class SpareScoped { a }; enum Plain { b };
        using SpareAlias = Spare; inline constexpr int kSpare = 1, kSecond = 2; inline constexpr int kSpareToo = 3;
        inline int registered = Register(); int Register();
        bool operator==(Compared, Compared); struct Compared {}; Used* begin(Used&);
        namespace SpareSpace { void Called(); } namespace Open { void Called(); void SpareCall(); }
        enum class Op { Add, Sub }; template <Op> struct Row; inline Row<Op::Add>* sum;
        template <> struct Row<Op::Add> {}; template <> struct Row<Op::Sub> { Spare member; };
        }
        namespace std { template <> struct Trait<int> {}; }
    )";
    const std::string text =
        Squeezed(Rewrite("# 1 \"k.asc\"\n# 1 \"i/fractile/dialect.hpp\" 1\n" + header +
                         "\n# 2 \"k.asc\" 2\nvoid Own(); int f(fractile::Used) { Open::Called(); }")
                     .text);
    CHECK(text == Squeezed(R"(
        namespace fractile {
        struct Used { int Member(); }; inline int Used::Member() { return Helper(); }
        template <class T = int> int Helper(T = {});
        enum Plain { b };
        inline constexpr int kSpare = 1, kSecond = 2;
        inline int registered = Register(); int Register();
        bool operator==(Compared, Compared); struct Compared {}; Used* begin(Used&);
        namespace Open { void Called(); }
        enum class Op { Add, Sub }; template <Op> struct Row; inline Row<Op::Add>* sum;
        template <> struct Row<Op::Add> {};
        }
        namespace std { template <> struct Trait<int> {}; }
        void Own(); int f(fractile::Used) { Open::Called(); }
    )"));
}

TEST_CASE("an address register of the C API gains the counters of the loops around it")
{
    const auto countersIn = [](const std::string& loops) {
        const std::string text = Squeezed(RewriteText("void f() { " + loops + " { a = asc_update_addr_reg_b8(n); } }"));
        const size_t start = text.find("LoopCounters{") + std::string_view("LoopCounters{").size();
        return text.substr(start, text.find('}', start) - start);
    };
    CHECK(countersIn("for (int done = 0; done < n; ++done) {}") == "");
    CHECK(countersIn("for (uint16_t i = 0U; i < n; i++) for (j = 0; j < n; j += 1)") ==
          "static_cast<int64_t>(j),static_cast<int64_t>(i)");
    for (const char* loop : {"for (int i = 1; i < n; ++i)", "for (int i = 0; i < n; i += 10)", "while (n--)"}) {
        CHECK(countersIn(loop) == "::fractile::registers::LoopCounters::kNone");
    }
}
