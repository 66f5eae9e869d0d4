// Tests which columns of a recorded space become the objective and the parameters.
#include "tune/recorded_files.hpp"

using namespace clgauge;
using namespace clgauge::detail;
using namespace recorded_files;

namespace {

const char* const ktt_sheet = "Kernel name,Computation duration (us),Global size,Local size,TILE,UNROLL\n"
                              "blur,900.5,4096,64,8,1\nblur,600.5,4096,64,8,2\nblur,450.5,4096,64,16,1\n"
                              "blur,350.5,4096,64,16,2\nblur,700.5,2048,128,32,1\nblur,500.5,2048,128,32,2\n";

const char* const trials_header =
    "test,trial,tuned:x,tuned:time,invalidity,reason,cut_short,build_ns,objective,unit,value\r\n";

} // namespace

TEST_CASE("KTT's time is the objective, and its parameters are to the right of it") {
    const char* const wanted = "Computation duration (us)=350.5 at TILE=16 UNROLL=2";
    CHECK(winner_of(ktt_sheet) == wanted);
    CHECK(winner_of(ktt_sheet, "Computation duration (us)") == wanted);
    CHECK(space_of(ktt_sheet).description() ==
          "the least 'Computation duration (us)' wins, and the parameters are 'TILE' and 'UNROLL'. 'Kernel name', "
          "'Global size' and 'Local size' are left out.");
    CHECK(contains(refusal_of(ktt_sheet, "UNROLL"), "The parameters are 'TILE'."));
}

TEST_CASE("KTT's layout is known after a spreadsheet has had it, and a row of totals is no point") {
    const std::string rows = "Blur,9.5,64,8,1,12\nblur,7.5,128,8,2,14\n";
    CHECK(winner_of("KERNEL NAME,DURATION（us）,GLOBAL SIZE,LOCAL SIZE,X,REGISTERS COUNT\n" + rows) ==
          "DURATION（us）=7.5 at X=2");
    CHECK(contains(refusal_of("Kernel name,Dauer,Global size,Local size,X,Registers count\n" + rows),
                   "Say which with --objective"));
    CHECK(contains(refusal_of(std::string{ktt_sheet} + "Min,350.5,2048,64,4,1\n"), "line 8: the row of 'Min'"));
}

TEST_CASE("KTT's counters and compiler figures are no parameters, and its list of failures is read") {
    const std::string counters = GENERATE("dram__sectors_read.sum,sm__warps.pct", "dram_utilization,shared_replays");
    const std::string rest = ",Global size,Local size,BLOCK,PRECISION," + counters + ",Registers count,Power,Energy\n";
    const std::string text = "Kernel name,Computation duration (us)" + rest +
                             "add,7.5,1024,96,96,32,5,1,12,90,0.675\nadd,6.5,1024,192,192,32,6,1,14,120,0.78\n"
                             "\nKernel name,Error message" +
                             rest + "add,Results differ,1024,384,384,32,0,0,0,0,0\n";
    CHECK(winner_of(text) == "Computation duration (us)=6.5 at BLOCK=192 PRECISION=32");
    CHECK(!space_of(text).values.at({2, 0}));
}

TEST_CASE("other measurements, labels and an index are no parameters, on either side") {
    const auto [text, wanted] = GENERATE(table<std::string, std::string>({
        {"time_ms,x,y\n4.5,1,1\n3.5,1,2\n2.5,2,1\n5.5,2,2\n", "time_ms=2.5 at x=2 y=1"},
        {"x,KernelTime,y\n1,4.5,1\n1,3.5,2\n2,2.5,1\n2,5.5,2\n", "KernelTime=2.5 at x=2 y=1"},
        {"id,kernel,x,power,compile_time,ms\n1,a,8,91,300,4.5\n2,a,16,95,200,3.5\n", "ms=3.5 at x=16"},
        {"x,ms,bytes_moved,stddev,note\n8,4.5,700,0.1,a\n16,3.5,900,0.2,b\n", "ms=3.5 at x=16"},
        {"ms,x,heat,y,date\n4.5,1,61.5,1,a\n3.5,1,62.5,2,b\n2.5,2,60.5,1,c\n5.5,2,63.5,2,d\n", "ms=2.5 at x=2 y=1"},
        {"x,ms,status\n8,0.5,wrong result\n16,3.5,OK\n32,4.5,OK\n", "ms=3.5 at x=16"},
        {"x,valid,error,ms\n8,0,,0.5\n16,1,,3.5\n32,1,crashed,1.5\n", "ms=3.5 at x=16"},
    }));
    CAPTURE(text);
    CHECK(winner_of(text) == wanted);
}

TEST_CASE("a parameter before the values stays one, whatever its name") {
    const auto [text, wanted] = GENERATE(table<std::string, std::string>({
        {"x,power,ms\n1,100,4.5\n1,150,3.5\n2,100,2.5\n2,150,1.5\n", "ms=1.5 at x=2 power=150"},
        {"x,latency,ms\n1,10,4.5\n1,30,3.5\n2,10,2.5\n2,30,1.5\n", "ms=1.5 at x=2 latency=30"},
        {"x,latency,y\n1,10,4.25\n1,30,3.25\n2,10,2.25\n2,30,1.25\n", "y=1.25 at x=2 latency=30"},
        {"x,row,ms\n1,224,4.5\n1,96,3.5\n2,160,5.5\n", "ms=3.5 at x=1 row=96"},
        {"power,ms\n100,4.5\n150,3.5\n", "ms=3.5 at power=150"},
        {"x,NS,time\n1,2,4.5\n2,4,3.5\n3,2,2.5\n4,4,1.5\n", "time=1.5 at x=4 NS=4"},
        {"kernel,tile,ms\nnaive,1,4.5\ntiled,8,3.5\n", "ms=3.5 at kernel=tiled tile=8"},
        {"runtime,x,ms\ncuda,1,4.5\ncuda,2,3.5\nopencl,3,2.5\n", "ms=2.5 at runtime=opencl x=3"},
        {"global_size,local_size,timeout_ms,y\n64,8,5,4.5\n64,16,5,3.5\n",
         "y=3.5 at global_size=64 local_size=16 timeout_ms=5"},
        {"x,y,compile_time\n1,1,4.5\n1,2,3.5\n", "compile_time=3.5 at x=1 y=2"},
        {"[A100] blur\n{x},y\n1,4.5\n2,3.5\n", "y=3.5 at {x}=2"},
    }));
    CAPTURE(text);
    CHECK(winner_of(text) == wanted);
}

TEST_CASE("where two columns may be the values, the message names both and asks") {
    const auto [text, names] = GENERATE(table<std::string, std::string>({
        {"x,kernel_ms,total_ms\n1,2.5,3.5\n2,1.5,4.5\n", "'kernel_ms' and 'total_ms'"},
        {"x,time,energy,status\n1,2.5,3.5,ok\n2,1.5,4.5,ok\n", "'time' and 'energy'"},
        {"x,time,y\n1,2.5,3.5\n2,1.5,4.5\n", "'time' and 'y'"},
        {"TILE,zeit,UNROLL\n8,940,1\n8,610,2\n16,455,1\n16,380,2\n", "'zeit' and 'UNROLL'"},
        {"zeit,TILE\n940,8\n610,16\n455,32\n", "'zeit' and 'TILE'"},
        {"x,y,trial\n1,2.5,1\n2,1.5,2\n", "'x', 'y' and 'trial'"},
    }));
    CAPTURE(text);
    CHECK(contains(refusal_of(text), "it has " + names + ". Say which with --objective."));
}

TEST_CASE("a point that was measured twice does not turn a measurement into a parameter") {
    CHECK(contains(refusal_of("id,x,ms,power\n1,8,4.5,91\n2,8,4.6,92\n3,16,3.5,95\n", "ms"),
                   "line 3: this point has the value '4.6' here and '4.5' on line 2"));
}

TEST_CASE("a status of mere codes is refused unless all are alike") {
    CHECK(winner_of("x,ms,status\n1,2.5,0\n2,1.5,0\n") == "ms=1.5 at x=2");
    CHECK(contains(refusal_of("x,ms,status\n1,2.5,0\n2,1.5,1\n"), "Write 'ok'"));
}

TEST_CASE("the greatest value of a rate wins, and the flag can say which way is better") {
    const auto sheet = [](const std::string& name) { return "x," + name + "\n1,2.5\n2,7.5\n"; };
    for (const std::string name : {"GFLOP/s", "gflops", "Bandwidth (GB/s)", "items_per_second", "GFLOPS/W", "fps"}) {
        CHECK(winner_of(sheet(name)) == name + "=7.5 at x=2");
        CHECK(winner_of(sheet(name), "min:" + name) == name + "=2.5 at x=1");
    }
    for (const std::string name : {"time/s", "energy/J", "ns/item", "miss_rate", "score"}) {
        CHECK(winner_of(sheet(name)) == name + "=2.5 at x=1");
        CHECK(winner_of(sheet(name), "max:" + name) == name + "=7.5 at x=2");
    }
    CHECK(contains(space_of(sheet("score")).description(), "--objective='max:score'"));
}

TEST_CASE("a file of trials has its tunables, objective, unit and failures back") {
    const std::string text = std::string{trials_header} +
                             "a,1,-2,'-O2,correct,,false,70,Frame/[rate],frames/s,30.5\r\n"
                             "a,2,4,fast,compile,\"line 1: a; b\nline 2\",false,,Frame/[rate],frames/s,\r\n"
                             "a,3,4,'-O2,correct,,true,50,Frame/[rate],frames/s,20.5\r\n";
    CHECK(winner_of(text) == "Frame/[rate]=30.5 at x=-2 time=-O2");
    CHECK(winner_of(text, "Frame/[rate]") == winner_of(text));
    CHECK(contains(winner_of(text, "build_ns"), " at x=4 time=-O2"));
    CHECK(space_of(text).unit == "frames/s");
    CHECK(space_of(text).trial_at({1, 1}).invalidity == Invalidity::compile);
    CHECK(contains(refusal_of(text, "tuned:x"), "is a parameter"));
    CHECK(
        contains(refusal_of(text + "b,1,4,fast,correct,,false,,wall,ns,5\r\n"), "several tests, such as 'a' and 'b'"));
}
