// Measures the constants of the estimate on the first GPU, and prints them as lines for its file in resources/profiles/.
// docs/estimate.md says what each is for.
//
//     nvcc -arch=native -std=c++17 measure_card.cu -o measure_card && ./measure_card
#include "copies.cuh"
#include "instructions.cuh"
#include "launches.cuh"
#include "memory.cuh"

int main() {
    printf("# %s\n", card.name);
    measureInstructions();
    measureMemory();
    measureLaunches();
    measureCopies();
}
