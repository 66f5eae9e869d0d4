// Defines the main of clgauge::main.
#include <clgauge/framework.hpp>

int main(int argc, char** argv) {
    return clgauge::Framework::run(argc, argv);
}
