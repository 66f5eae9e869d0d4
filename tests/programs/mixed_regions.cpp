// Nests the C header's regions with those of C++ in a `Session`, and calls `run_stages` of a library that it opens.
#include <clgauge/clgauge.h>
#include <clgauge/region.hpp>
#include <clgauge/session.hpp>

#include <dlfcn.h>

int main(int argc, char** argv) {
    void* const library = dlopen("./libstages.so", RTLD_NOW);
    const auto run_stages = reinterpret_cast<void (*)(int)>(dlsym(library, "run_stages"));
    clgauge_push("unheard");
    const clgauge::Session session{argc, argv};
    clgauge_pop();
    clgauge_push("c");
    {
        const clgauge::Region region{"cpp"};
        run_stages(0);
    }
    clgauge_pop();
}
