__global__ void mirror(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * 32 + threadIdx.y;
    int y = blockIdx.y * 32 + threadIdx.x;
    if (x >= width || y >= height)
        return;
    float value = in[y * width + x];
    out[y * width + width - 1 - x] = value;
}

//| format = 1
//| title = "2.1 Coalescing"
//| values = { width = 128, height = 96 }
//|
//| [buffers]
//| in = { type = "float", shape = ["height", "width"], init = "x + 40 * sin(y / 8.0)" }
//| out = { type = "float", shape = ["height", "width"], expect = "in[y * width + width - 1 - x]" }
//|
//| [[launch]]
//| kernel = "mirror"
//| grid = ["(width + 31) / 32", "(height + 31) / 32"]
//| block = [32, 32]
//| args = ["in", "out", "width", "height"]
//|
//| [exercise]
//| id = "course/coalescing"
//| statement = '''
//| Global memory is fetched in *sectors* of 32 bytes, however few of those bytes a warp wants. 32 neighbouring
//| floats fill 4 sectors, and 32 scattered ones take 32.
//|
//| This kernel mirrors a picture correctly, but moves eight times the memory that it needs. Choose **Run →
//| Profile** and click the line that reads `in` to see what one warp asks for.
//|
//| **Make it meet the goal.**
//| '''
//| hints = [
//|   "The threads of a warp have neighbouring values of `threadIdx.x`.",
//|   "Neighbours in memory lie along a row. Which of `x` and `y` should change from one thread of a warp to the next?",
//| ]
//| cases = [
//|   { values = { width = 1, height = 1 } },
//|   { values = { width = 45, height = 70 } },
//|   { values = { width = 128, height = 96 }, goals = { global_sectors = "width * height / 4" } },
//| ]
