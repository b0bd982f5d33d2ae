// A binary search for each thread.
// Versions: in_order, at_random, small_table
__global__ void find(const int* table, const int* wanted, int* places, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, key = wanted[i], low = 0, high = size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (table[middle] < key) low = middle + 1;
        else high = middle;
    }
    places[i] = low;
}

//| format = 1
//| values = { version = 0, n = 4194304, size = "version == 2 ? 4096 : n" }
//| defines = { VERSION = "version" }
//| buffers.table = { type = "int", shape = "size", init = "i" }
//| buffers.wanted = { type = "int", shape = "n", init = "version ? random() * size : i" }
//| buffers.places = { type = "int", shape = "n" }
//| [[launch]]
//| kernel = "find"
//| grid = "n / 256"
//| block = 256
//| args = ["table", "wanted", "places", "size"]
