// Rows of algebra.tsv with static integers. The results are types, so this file tests by compiling.
#include "algebra/typed.hpp"
#include "support/layouts.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;
using algebra::LayoutOp;

template <class Result>
constexpr bool IsStatic(Result, std::string_view text)
{
    return detail::kIsAllStatic<detail::ShapeOf<Result>> && detail::kIsAllStatic<detail::StrideOf<Result>> &&
           Is(Result{}, text);
}

template <LayoutOp Call, class A, class B>
constexpr bool Refuses(A, B)
{
    return algebra::kIsRefused<Call, A, B>;
}

static_assert(IsStatic(Coalesce("(2,(2,2),2,3):(12,(24,1),6,2)"_s), "(4,2,2,3):(12,1,6,2)"));
static_assert(IsStatic(Coalesce("((6,3),(2,8)):((1,6),(18,36))"_s), "(288):(1)"));
static_assert(IsStatic(Coalesce("(3,(8,2,4)):(1,(12,96,3))"_s), "(3,16,4):(1,12,3)"));
static_assert(IsStatic(Coalesce("(3,16,8):(1,3,48)"_s), "(384):(1)"));
static_assert(IsStatic(Coalesce("((16,1),(32,2)):((32,1024),(1,512))"_s), "(16,32,2):(32,1,512)"));
static_assert(IsStatic(Coalesce("((8,16),(2,6)):((2304,2),(64,128))"_s), "(8,16,12):(2304,2,64)"));
static_assert(IsStatic(Coalesce("((32,2),(16,2)):((1,1024),(32,512))"_s), "(32,2,32):(1,1024,32)"));
static_assert(IsStatic(Coalesce("(2,(8,16)):(32,(128,1))"_s), "(2,8,16):(32,128,1)"));
static_assert(IsStatic(Coalesce("((16,2),16):((2,1),32)"_s), "(16,2,16):(2,1,32)"));
static_assert(IsStatic(Coalesce("(2,((1,16),(1,32))):(512,((0,32),(0,1)))"_s), "(2,16,32):(512,32,1)"));
static_assert(IsStatic(Coalesce("((16,2),(16,2)):((1,512),(16,256))"_s), "(16,2,32):(1,512,16)"));
static_assert(IsStatic(Coalesce("(4,(8,1)):(1,(4,1))"_s), "(32):(1)"));

static_assert(IsStatic(Filter("(3,2,4):(24,4,3)"_s), "(3,2,4):(24,4,3)"));
static_assert(IsStatic(Filter("(4,6,3):(1,4,24)"_s), "(72):(1)"));
static_assert(IsStatic(Filter("((2,2),(4,2)):((0,0),(2,1))"_s), "(4,2):(2,1)"));
static_assert(IsStatic(Filter("((12,8),16):((8,32),2)"_s), "(12,8,16):(8,32,2)"));
static_assert(IsStatic(Filter("4:1"_s), "(4):(1)"));
static_assert(IsStatic(Filter("2:1"_s), "(2):(1)"));
static_assert(IsStatic(Filter("(3,(4,1)):(1,(3,0))"_s), "(12):(1)"));
static_assert(IsStatic(Filter("(16,5):(1,16)"_s), "(80):(1)"));
static_assert(IsStatic(Filter("(4,3,12):(1,4,12)"_s), "(144):(1)"));
static_assert(IsStatic(Filter("((16,4),3):((12,3),1)"_s), "(16,4,3):(12,3,1)"));
static_assert(IsStatic(Filter("(20,96):(1,20)"_s), "(1920):(1)"));
static_assert(IsStatic(Filter("((16,8),(16,2)):((16,256),(1,2048))"_s), "(128,16,2):(16,1,2048)"));

static_assert(IsStatic(Composition("((8,4),(16,6)):((1,768),(8,128))"_s, "384:1"_s), "(8,4,12):(1,768,8)"));
static_assert(IsStatic(Composition("(4,12):(12,1)"_s, "((4,3),2):((1,16),4)"_s), "((4,3),2):((12,4),1)"));
static_assert(IsStatic(Composition("((2,20),(16,6)):((1,32),(2,640))"_s, "2:1"_s), "(2):(1)"));
static_assert(IsStatic(Composition("(4,5,2):(30,2,120)"_s, "2:1"_s), "(2):(30)"));
static_assert(IsStatic(Composition("(5,2,4,3,1):(24,16,8,1,0)"_s, "2:5"_s), "(2):(16)"));
static_assert(IsStatic(Composition("((2,4,1),3):((1,8,32),128)"_s, "12:2"_s), "(4,3):(8,128)"));
static_assert(IsStatic(Composition("((3,(4,2),4),5):((40,(0,5),10),1)"_s, "(2,8):(3,12)"_s), "(2,8):(0,5)"));
static_assert(IsStatic(Composition("(3,4,12):(3,24,1)"_s, "(8,2):(6,3)"_s), "((2,4),2):((48,1),24)"));
static_assert(IsStatic(Composition("(6,2):(2,1)"_s, "(2,6):(6,1)"_s), "(2,6):(1,2)"));
static_assert(IsStatic(Composition("((16,8),(16,1)):((16,256),(1,256))"_s, "32:1"_s), "(32):(16)"));
static_assert(IsStatic(Composition("(8,12):(1,8)"_s, "[4:2,8:1]"_s), "(4,8):(2,8)"));
static_assert(IsStatic(Composition("(1,16,8):(1,128,4)"_s, "8:16"_s), "(8):(4)"));
static_assert(IsStatic(Composition("(12,6,1):(1,12,72)"_s, "[3:4,2:1]"_s), "(3,2,1):(4,12,72)"));
static_assert(IsStatic(Composition("(3,3,4):(12,4,1)"_s, "[3:1,1:1,2:2]"_s), "(3,1,2):(12,4,2)"));
static_assert(IsStatic(Composition("(40,128):(1,40)"_s, "(4,4):(1280,40)"_s), "(4,4):(1280,40)"));
static_assert(IsStatic(Composition("4:1"_s, "(2,2):(1,2)"_s), "(2,2):(1,2)"));
static_assert(IsStatic(Composition("((16,8),(32,1)):((32,512),(1,4096))"_s, "2:1"_s), "(2):(32)"));
static_assert(IsStatic(Composition("((12,1),(16,16)):((1,0),(0,0))"_s, "[4:1,32:1]"_s), "(4,32):(1,0)"));
static_assert(IsStatic(Composition("((2,3,1),8):((8,16,192),1)"_s, "[3:2,8:1]"_s), "(3,8):(16,1)"));
static_assert(IsStatic(Composition("(32,32):(32,1)"_s, "[16:1,2:16]"_s), "(16,2):(32,16)"));
static_assert(Refuses<LayoutOp::Composition>("(5,8):(0,1)"_s, "8:3"_s));
static_assert(Refuses<LayoutOp::Composition>("(3,3):(16,8)"_s, "8:1"_s));
static_assert(Refuses<LayoutOp::Composition>("(12,1,16):(96,48,3)"_s, "(5,24):(5,3)"_s));
static_assert(Refuses<LayoutOp::Composition>("(4,16):(4,48)"_s, "(12,8):(1,2)"_s));
static_assert(Refuses<LayoutOp::Composition>("(8,(2,2)):(1,(9,18))"_s, "12:1"_s));
static_assert(Refuses<LayoutOp::Composition>("(12,4,16):(5,6,2)"_s, "(4,12):(4,5)"_s));
static_assert(Refuses<LayoutOp::Composition>("(12,8):(1,32)"_s, "20:1"_s));
static_assert(Refuses<LayoutOp::Composition>("((8,12),(16,3)):((1,384),(8,128))"_s, "12:1"_s));

static_assert(IsStatic(Complement("(1,32):(0,16)"_s, Int<1>{}), "(16):(1)"));
static_assert(IsStatic(Complement("(6,4,1,4):(8,48,1,1)"_s, Int<768>{}), "(2,4):(4,192)"));
static_assert(IsStatic(Complement("(4,5,2):(30,2,1)"_s, Int<1>{}), "(3):(10)"));
static_assert(IsStatic(Complement("(2,1,2,(4,2)):(1,2,2,(4,16))"_s, Int<1>{}), "(1):(0)"));
static_assert(IsStatic(Complement("(16,3):(8,256)"_s, Int<768>{}), "(8,2):(1,128)"));
static_assert(IsStatic(Complement("((4,3),2,2,1):((8,32),96,4,1)"_s, Int<1>{}), "(4):(1)"));
static_assert(IsStatic(Complement("(16,2):(16,768)"_s, Int<1536>{}), "(16,3):(1,256)"));
static_assert(IsStatic(Complement("(3,(2,3)):(6,(3,1))"_s, Int<72>{}), "(4):(18)"));
static_assert(IsStatic(Complement("(2,4):(2,4)"_s, Int<32>{}), "(2,2):(1,16)"));
static_assert(IsStatic(Complement("(3,((16,4),(16,2))):(2048,((1,512),(16,256)))"_s, Int<24576>{}), "(4):(6144)"));
static_assert(IsStatic(Complement("((6,3,6),3):((2,48,576),3456)"_s, Int<20736>{}), "(2,4,4,2):(1,12,144,10368)"));
static_assert(IsStatic(Complement("((2,4),2):((8,1),4)"_s, Int<55>{}), "(4):(16)"));

static_assert(IsStatic(RightInverse("((16,2),(64,1)):((64,1024),(1,2048))"_s), "(64,32):(32,1)"));
static_assert(IsStatic(RightInverse("(3,2,6,3):(8,1,144,48)"_s), "(2):(3)"));
static_assert(IsStatic(RightInverse("(3,3):(3,1)"_s), "(3,3):(3,1)"));
static_assert(IsStatic(RightInverse("((3,2),12):((1,36),3)"_s), "(3,12,2):(1,6,3)"));
static_assert(IsStatic(RightInverse("(1,8,(1,4,2)):(8,8,(8,1,4))"_s), "(8,8):(8,1)"));
static_assert(IsStatic(RightInverse("((1,12),12):((12,12),1)"_s), "(12,12):(12,1)"));
static_assert(IsStatic(RightInverse("5:1"_s), "(5):(1)"));
static_assert(IsStatic(RightInverse("(3,4,8):(1,3,12)"_s), "(96):(1)"));
static_assert(IsStatic(RightInverse("((2,32),(16,3)):((1,32),(2,1024))"_s), "(2,16,32,3):(1,64,2,1024)"));
static_assert(IsStatic(RightInverse("3:1"_s), "(3):(1)"));
static_assert(IsStatic(RightInverse("(3,(16,8)):(128,(1,16))"_s), "(128,3):(3,1)"));
static_assert(IsStatic(RightInverse("(8,3):(5,1)"_s), "(3):(8)"));

static_assert(IsStatic(LeftInverse("2:1"_s), "(2):(1)"));
static_assert(IsStatic(LeftInverse("((4,2),2):((4,2),1)"_s), "(2,2,4):(8,4,1)"));
static_assert(IsStatic(LeftInverse("(8,5):(2,32)"_s), "(2,8,2,5):(40,1,80,8)"));
static_assert(IsStatic(LeftInverse("((3,2),8,3):((4,288),36,12)"_s), "(4,3,3,8,2):(144,1,48,6,3)"));
static_assert(IsStatic(LeftInverse("(4,5):(1,4)"_s), "(20):(1)"));
static_assert(IsStatic(LeftInverse("(6,8):(1,6)"_s), "(48):(1)"));
static_assert(IsStatic(LeftInverse("(5,2,3):(2,1,10)"_s), "(2,5,3):(5,1,10)"));
static_assert(IsStatic(LeftInverse("(4,8,4,12,5):(480,5,1920,40,1)"_s), "(5,8,12,4,4):(1536,4,128,1,32)"));
static_assert(IsStatic(LeftInverse("(2,(5,16,8,5)):(128,(1280,8,1,256))"_s), "(8,16,2,5,5):(160,10,1,1280,2)"));
static_assert(IsStatic(LeftInverse("((2,10),(1,32)):((1,64),(0,2))"_s), "(2,32,10):(1,20,2)"));
static_assert(IsStatic(LeftInverse("(3,16,8):(32,2,96)"_s), "(2,16,3,8):(384,3,1,48)"));
static_assert(IsStatic(LeftInverse("((16,8),(64,1)):((64,1024),(1,8192))"_s), "(64,128):(128,1)"));

static_assert(IsStatic(LogicalDivide("((3,3,2),2):((1,16,16),16)"_s, "(2,3,2):(18,1,9)"_s),
                       "((2,3,2),3):((16,1,16),16)"));
static_assert(IsStatic(LogicalDivide("(12,4,5):(1,12,51)"_s, "(3,2,2):(4,12,2)"_s),
                       "((3,2,2),(2,(2,5))):((4,12,2),(1,(24,51)))"));
static_assert(IsStatic(LogicalDivide("(4,12,1):(1,0,0)"_s, "8:2"_s), "((2,4),(2,3)):((2,0),(1,0))"));
static_assert(IsStatic(LogicalDivide("2:1"_s, "2:1"_s), "(2,1):(1,0)"));
static_assert(IsStatic(LogicalDivide("((32,1),(16,2)):((1,1024),(32,512))"_s, "16:32"_s), "(16,(32,2)):(32,(1,512))"));
static_assert(IsStatic(LogicalDivide("((2,(4,4)),4):((4,(8,1)),32)"_s, "[8:1,4:1]"_s), "((8,4),(4,1)):((4,1),(32,0))"));
static_assert(IsStatic(LogicalDivide("(((4,2),2),2):(((1,5),22),11)"_s, "[8:1,2:1]"_s),
                       "(((4,2),2),(2,1)):(((1,5),22),(11,0))"));
static_assert(IsStatic(LogicalDivide("(8,3):(32,3)"_s, "8:1"_s), "(8,3):(32,3)"));
static_assert(IsStatic(LogicalDivide("((4,4),4):((4,0),1)"_s, "(2,4,4):(1,16,2)"_s),
                       "((2,4,(2,2)),2):((4,1,(8,0)),0)"));
static_assert(IsStatic(LogicalDivide("(3,3,(3,(12,5))):(1,9,(3,(135,27)))"_s, "[3:1,3:1,(3,2):(12,6)]"_s),
                       "((3,1),(3,1),((3,2),((3,2),5))):((1,0),(9,0),((540,270),((3,135),27)))"));
static_assert(IsStatic(LogicalDivide("(1,4):(0,0)"_s, "[1:1,4:1]"_s), "((1,1),(4,1)):((0,0),(0,0))"));
static_assert(IsStatic(LogicalDivide("((16,8),(16,3)):((1,768),(16,256))"_s, "[16:1,16:1]"_s),
                       "((16,8),(16,3)):((1,768),(16,256))"));

static_assert(IsStatic(ZippedDivide("(1,4,5):(1,1,0)"_s, "[1:1,2:1]"_s), "((1,2),(1,2,5)):((0,1),(0,2,0))"));
static_assert(IsStatic(ZippedDivide("(16,4,3):(2,96,384)"_s, "[2:8,4:1]"_s), "((2,4),(8,1,3)):((16,96),(2,0,384))"));
static_assert(IsStatic(ZippedDivide("((16,2),(16,2)):((1,512),(16,256))"_s, "[16:1,16:1]"_s),
                       "((16,16),(2,2)):((1,16),(512,256))"));
static_assert(IsStatic(ZippedDivide("((6,5),5):((38,1),7)"_s, "[6:1,5:1]"_s), "((6,5),(5,1)):((38,7),(1,0))"));
static_assert(IsStatic(ZippedDivide("((2,8),(8,2)):((1,4),(4,1))"_s, "[(2,4):(1,2),2:4]"_s),
                       "(((2,4),2),(2,(4,2))):(((1,4),16),(16,(4,1)))"));
static_assert(IsStatic(ZippedDivide("(2,12):(36,3)"_s, "[2:1,12:1]"_s), "((2,12),(1,1)):((36,3),(0,0))"));
static_assert(IsStatic(ZippedDivide("((1,5),6):((1,1),5)"_s, "[5:1,6:1]"_s), "((5,6),(1,1)):((1,5),(0,0))"));
static_assert(IsStatic(ZippedDivide("(3,(2,3)):(6,(1,2))"_s, "[3:1,3:1]"_s), "((3,3),(1,2)):((6,1),(0,3))"));
static_assert(IsStatic(ZippedDivide("(4,1,2):(18,144,3)"_s, "[2:2,1:1,2:1]"_s),
                       "((2,1,2),(2,1,1)):((36,0,3),(18,0,0))"));
static_assert(IsStatic(ZippedDivide("((5,16),4,2):((1,5),240,2880)"_s, "[5:1,4:1]"_s),
                       "((5,4),(16,1,2)):((1,240),(5,0,2880))"));
static_assert(IsStatic(ZippedDivide("(64,64):(64,1)"_s, "[32:1,32:1]"_s), "((32,32),(2,2)):((64,1),(2048,32))"));
static_assert(IsStatic(ZippedDivide("((8,8),3,6):((3,24),768,6912)"_s, "[(2,4,2):(4,8,32),3:1,3:1]"_s),
                       "(((2,4,2),3,3),(4,1,2)):(((12,24,96),768,6912),(3,0,20736))"));

static_assert(IsStatic(TiledDivide("(2,3):(1,2)"_s, "[2:1,3:1]"_s), "((2,3),1,1):((1,2),0,0)"));
static_assert(IsStatic(TiledDivide("(16,1,4):(1,16,16)"_s, "4:16"_s), "(4,16):(16,1)"));
static_assert(IsStatic(TiledDivide("(2,((1,96),(1,48))):(4608,((0,1),(0,96)))"_s, "2:4608"_s),
                       "(2,2,2304):(2304,4608,1)"));
static_assert(IsStatic(TiledDivide("(5,12):(12,1)"_s, "[5:1,3:1]"_s), "((5,3),1,4):((12,1),0,3)"));
static_assert(IsStatic(TiledDivide("((2,5),4):((4,8),1)"_s, "[(5,2):(2,1),4:1]"_s), "(((5,2),4),1,1):(((8,4),1),0,0)"));
static_assert(IsStatic(TiledDivide("(3,16,3):(2,18,6)"_s, "3:48"_s), "(3,3,16):(6,2,18)"));
static_assert(IsStatic(TiledDivide("((16,6),(16,2)):((16,512),(1,256))"_s, "(2,16):(768,2)"_s),
                       "((2,(8,2)),2,(3,8),2):((8,(32,512)),16,(1024,1),256)"));
static_assert(IsStatic(TiledDivide("(2,(3,2,8)):(1,(2,0,6))"_s, "[2:1,(2,4):(6,12)]"_s),
                       "((2,(2,4)),1,(3,2)):((1,(6,12)),0,(2,0))"));
static_assert(IsStatic(TiledDivide("(6,8,2):(1,6,0)"_s, "[6:1,8:1]"_s), "((6,8),1,1,2):((1,6),0,0,0)"));
static_assert(IsStatic(TiledDivide("(1,8):(1,1)"_s, "[1:1,2:1]"_s), "((1,2),1,4):((0,1),0,2)"));
static_assert(IsStatic(TiledDivide("(16,2):(8,24)"_s, "[8:1,2:1]"_s), "((8,2),2,1):((8,24),64,0)"));
static_assert(IsStatic(TiledDivide("(3,(2,2)):(1,(6,14))"_s, "(4,3):(3,1)"_s), "(((2,2),3),1):(((6,14),1),0)"));

static_assert(IsStatic(LogicalProduct("(3,((16,2),(16,2))):(1024,((16,256),(1,512)))"_s, "[3:0,2:1]"_s),
                       "((3,3),(((16,2),(16,2)),2)):((1024,0),(((16,256),(1,512)),1024))"));
static_assert(IsStatic(LogicalProduct("(1,4):(1,1)"_s, "[2:1,2:1]"_s), "((1,2),(4,2)):((1,1),(1,4))"));
static_assert(IsStatic(LogicalProduct("(4,3,2):(1,8,4)"_s, "[2:1,(4,4):(1,4)]"_s),
                       "((4,2),(3,(4,(2,2))),2):((1,4),(8,(1,(4,24))),4)"));
static_assert(IsStatic(LogicalProduct("(3,(6,3)):(18,(1,6))"_s, "(2,(2,4)):(48,(12,1))"_s),
                       "((3,(6,3)),(2,(2,4))):((18,(1,6)),(2592,(648,54)))"));
static_assert(IsStatic(LogicalProduct("((16,4),(8,2)):((8,128),(1,512))"_s, "(4,2):(1,4)"_s),
                       "(((16,4),(8,2)),(4,2)):(((8,128),(1,512)),(1024,4096))"));
static_assert(IsStatic(LogicalProduct("(2,(1,2)):(1,(2,2))"_s, "[(4,3):(1,4),(4,3):(1,4)]"_s),
                       "((2,(4,3)),((1,2),((2,2),3))):((1,(2,8)),((2,2),((1,4),8)))"));
static_assert(IsStatic(LogicalProduct("(2,4):(1,2)"_s, "(4,(4,4)):(1,(4,16))"_s),
                       "((2,4),(4,(4,4))):((1,2),(8,(32,128)))"));
static_assert(IsStatic(LogicalProduct("(6,1):(1,1)"_s, "[(3,4):(1,3),3:1]"_s), "((6,(3,4)),(1,3)):((1,(6,18)),(1,1))"));
static_assert(IsStatic(LogicalProduct("(16,40):(1,16)"_s, "[(2,4):(4,1),2:1]"_s),
                       "((16,(2,4)),(40,2)):((1,(64,16)),(16,1))"));
static_assert(IsStatic(LogicalProduct("(5,2,3):(1,15,5)"_s, "(3,(2,2)):(3,(3,16))"_s),
                       "((5,2,3),(3,(2,2))):((1,15,5),(90,(90,480)))"));
static_assert(IsStatic(LogicalProduct("(3,(4,3)):(1,(3,12))"_s, "(4,3):(1,4)"_s),
                       "((3,(4,3)),(4,3)):((1,(3,12)),(36,144))"));
static_assert(IsStatic(LogicalProduct("((8,2),(16,4)):((1,512),(8,128))"_s, "[(3,4):(2,6),2:1]"_s),
                       "(((8,2),(3,4)),((16,4),2)):(((1,512),(16,48)),((8,128),1))"));

static_assert(IsStatic(ZippedProduct("(5,1):(1,5)"_s, "[(4,2):(1,4),(4,3):(1,8)]"_s),
                       "((5,1),((4,2),(4,3))):((1,5),((5,20),(1,8)))"));
static_assert(IsStatic(ZippedProduct("(6,4,1):(1,6,1)"_s, "[2:1,4:1,4:1]"_s), "((6,4,1),(2,4,4)):((1,6,1),(6,1,1))"));
static_assert(IsStatic(ZippedProduct("(1,2):(1,1)"_s, "[2:1,3:1]"_s), "((1,2),(2,3)):((1,1),(1,2))"));
static_assert(IsStatic(ZippedProduct("(3,4,3):(1,3,12)"_s, "[2:1,3:1]"_s), "((3,4),(2,3,3)):((1,3),(3,1,12))"));
static_assert(IsStatic(ZippedProduct("(4,4):(1,4)"_s, "2:1"_s), "((4,4),2):((1,4),16)"));
static_assert(IsStatic(ZippedProduct("((6,2),2):((1,6),12)"_s, "3:5"_s), "(((6,2),2),3):(((1,6),12),120)"));
static_assert(IsStatic(ZippedProduct("(4,4):(4,1)"_s, "(2,2,2):(2,1,4)"_s), "((4,4),(2,2,2)):((4,1),(32,16,64))"));
static_assert(IsStatic(ZippedProduct("(4,3,4):(1,16,96)"_s, "[2:1,2:1,2:1]"_s),
                       "((4,3,4),(2,2,2)):((1,16,96),(4,1,1))"));
static_assert(IsStatic(ZippedProduct("((16,4),(32,1)):((32,512),(1,512))"_s, "(3,3):(1,3)"_s),
                       "(((16,4),(32,1)),(3,3)):(((32,512),(1,512)),(2048,6144))"));
static_assert(IsStatic(ZippedProduct("(2,4,1):(3,24,24)"_s, "[2:1,4:1]"_s), "((2,4),(2,4,1)):((3,24),(1,1,24))"));
static_assert(IsStatic(ZippedProduct("((2,16),(1,20)):((1,40),(0,2))"_s, "[(2,2):(1,2),3:4]"_s),
                       "(((2,16),(1,20)),((2,2),3)):(((1,40),(0,2)),((2,4),80))"));
static_assert(IsStatic(ZippedProduct("(3,2):(1,3)"_s, "[2:1,2:1]"_s), "((3,2),(2,2)):((1,3),(3,1))"));

static_assert(IsStatic(TiledProduct("(3,2):(1,3)"_s, "(2,4):(1,2)"_s), "((3,2),2,4):((1,3),6,12)"));
static_assert(IsStatic(TiledProduct("(2,3,4):(3,1,6)"_s, "(2,4,2):(1,2,8)"_s), "((2,3,4),2,4,2):((3,1,6),24,48,192)"));
static_assert(IsStatic(TiledProduct("3:1"_s, "(3,2):(1,3)"_s), "(3,3,2):(1,3,9)"));
static_assert(IsStatic(TiledProduct("(3,3):(1,3)"_s, "[(2,2):(2,1),2:1]"_s), "((3,3),(2,2),2):((1,3),(6,3),1)"));
static_assert(IsStatic(TiledProduct("(2,((2,8),(1,40))):(640,((1,80),(0,2)))"_s, "[2:1,2:1]"_s),
                       "((2,((2,8),(1,40))),2,2):((640,((1,80),(0,2))),1,640)"));
static_assert(IsStatic(TiledProduct("(2,(3,2)):(1,(2,6))"_s, "[(2,3):(1,2),2:1]"_s),
                       "((2,(3,2)),(2,3),2):((1,(2,6)),(2,4),1)"));
static_assert(IsStatic(TiledProduct("(4,2,2):(1,8,4)"_s, "[(4,3):(1,4),4:1]"_s),
                       "((4,2),(4,3),4,2):((1,8),(4,16),1,4)"));
static_assert(IsStatic(TiledProduct("(4,1):(1,8)"_s, "3:1"_s), "((4,1),3):((1,8),4)"));
static_assert(IsStatic(TiledProduct("4:4"_s, "(2,(4,2)):(8,(2,1))"_s), "(4,2,((2,2),2)):(4,32,((2,16),1))"));
static_assert(IsStatic(TiledProduct("(128,32):(32,1)"_s, "[2:1,2:2]"_s), "((128,32),2,2):((32,1),1,64)"));
static_assert(IsStatic(TiledProduct("(4,4):(4,1)"_s, "[(2,2):(1,2),(2,2):(1,2)]"_s),
                       "((4,4),(2,2),(2,2)):((4,1),(1,2),(4,8))"));
static_assert(IsStatic(TiledProduct("(64,48):(48,1)"_s, "[4:1,2:1]"_s), "((64,48),4,2):((48,1),1,48)"));

} // namespace
} // namespace fractile::test
