#include <cstdio>

__global__ void greet() { printf("from the kernel\n"); }

int main() {
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
}

//| format = 1
//| program = true
