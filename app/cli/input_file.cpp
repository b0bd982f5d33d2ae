#include "input_file.h"

namespace kp {

InputFile readInputFile(const Arguments& arguments) {
    InputFile file =
        inputFileOf(readTextFile(arguments.file), arguments.file, arguments.choice - 1, arguments.takesOffers);
    if (!file.paste && arguments.choice > 1)
        throw UsageError("--choice: this file is a playground, so it offers no choice");
    return file;
}

} // namespace kp
