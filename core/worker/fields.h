#pragma once

#include "worker/messages.h"

#include <tuple>

// The members of each struct that crosses between processes, for both directions.
//
// If the compiler says here that a struct "decomposes into" more elements, it has gained a member: add that to its
// list, in the order of the declaration. Structs without members need no list.
namespace kp::worker {

#define KERNELPAD_FIELDS(Struct, ...)                                                                                  \
    template <class T>                                                                                                 \
        requires std::is_same_v<std::remove_const_t<T>, Struct>                                                        \
    auto fieldsOf(T& whole) {                                                                                          \
        auto& [__VA_ARGS__] = whole;                                                                                   \
        return std::tie(__VA_ARGS__);                                                                                  \
    }

KERNELPAD_FIELDS(NamedExpr, name, value)
KERNELPAD_FIELDS(ValueSpec, expression, isTable, fields, name)
KERNELPAD_FIELDS(BufferSpec, name, type, shape, pitch, init, data, file, expect, expectWhere, tolerance, unknown)
KERNELPAD_FIELDS(TextureSpec, name, buffer, dims, address, filter, normalized, unknown)
KERNELPAD_FIELDS(LaunchSpec, kernel, function, grid, block, shared, args, repeat, nested, phase, unknown)
KERNELPAD_FIELDS(SwapSpec, first, second)
KERNELPAD_FIELDS(LoopSpec, count, swaps, watch, measure, until, unknown)
KERNELPAD_FIELDS(SliderSpec, name, range)
KERNELPAD_FIELDS(SourceEdit, file, line, column, before, after)
KERNELPAD_FIELDS(Answer, buffer, bytes, covered)
KERNELPAD_FIELDS(CaseSpec, values, isPrivate, goals, answers, unknown)
KERNELPAD_FIELDS(ExerciseSpec, id, statement, starter, hints, cases, unknown)
KERNELPAD_FIELDS(Setup, title, device, timeout, program, arguments, input, sources, edits, values, sliders, defines,
                 options, buffers, symbols, textures, launches, loop, reference, seed, exercise, guesses, comments,
                 unknown)

KERNELPAD_FIELDS(Type, kind, name, size, isConst, scalar, count, fields, inner)
KERNELPAD_FIELDS(Field, name, offset, type, bitOffset, bitCount)
KERNELPAD_FIELDS(SourceFile, name, text)
KERNELPAD_FIELDS(Fix, label, grid, block, edits, values, loopCount)
KERNELPAD_FIELDS(Complaint, kind, subject)
KERNELPAD_FIELDS(GridMap, threadsAcross, threadsDown, rows, isPartial)
KERNELPAD_FIELDS(Finding, kind, severity, message, hint, line, column, otherLine, field, kernel, launch, iteration,
                 block, thread, buffer, index, row, count, cudaError, fix, affected, file, otherFile, projectedSeconds,
                 complaint)

KERNELPAD_FIELDS(DeviceInfo, id, name, kind, computeCapability, memoryBytes, maxThreadsPerBlock, maxBlock, maxGrid,
                 sharedBytesPerBlock, sharedBytesPerBlockOptIn, registersPerBlock, constantBytes, multiprocessors,
                 threadsPerMultiprocessor, blocksPerMultiprocessor, sharedBytesPerMultiprocessor,
                 registersPerMultiprocessor, clockKilohertz, texturePitchAlignment, hasWatchdog,
                 reservedSharedBytesPerBlock, memoryKilohertz, memoryBusBits, l2CacheBytes, attributes)
KERNELPAD_FIELDS(DeviceList, devices, whyNoGpu)

KERNELPAD_FIELDS(CompileRequest, source, defines, options, instances, typeNames, folder, computeCapability, forGpu,
                 withHost, sources, keepsToFolder, runsElsewhere, edits, functions, reference, withheldFiles)
KERNELPAD_FIELDS(Parameter, name, type, offset)
KERNELPAD_FIELDS(Kernel, name, symbol, line, parameters, parameterBytes, registers, staticSharedBytes, localBytes,
                 launchBound, spilledBytes, barriers, isLibrarys)
KERNELPAD_FIELDS(Variable, name, symbol, type, isConstant)
KERNELPAD_FIELDS(NamedType, name, type)
KERNELPAD_FIELDS(StackFrame, symbol, bytes)
KERNELPAD_FIELDS(Program, compiled, findings, refusals, kernels, kernelTemplates, variables, types, architecture, note,
                 debugPtx, optimisedPtx, cubin, executable, milliseconds, files, stackFrames, restrictsKernelPointers,
                 gaps, functions, reference, referenceExecutable)

KERNELPAD_FIELDS(Repair, kind, isApplied, line, lastLine, message, before, after, file)
KERNELPAD_FIELDS(PasteRequest, text, folder, choice, reversed, takesOffers, sources, keepsToFolder)
KERNELPAD_FIELDS(PasteChoice, title, line)
KERNELPAD_FIELDS(Paste, source, setupText, pastedLines, repairs, choices, findings, compiles, runsKernelsAlone,
                 leavesOutMain)

KERNELPAD_FIELDS(FollowRequest, wish, setup, signatures, program, hasMain)
KERNELPAD_FIELDS(Followed, setup, signatures)

KERNELPAD_FIELDS(Breakpoint, line, condition)
KERNELPAD_FIELDS(LaunchPlace, number, iteration)
KERNELPAD_FIELDS(Deed, kind, launch, launchesBefore, block, thread, line, index, timesBefore)
KERNELPAD_FIELDS(StepCommand, kind, breakpoints, warp, block, deed)
KERNELPAD_FIELDS(LaneGroup, warp, lanes, line, state)
KERNELPAD_FIELDS(VariableRow, name, type, values)
KERNELPAD_FIELDS(StepperStop, kernel, function, launch, grid, blockSize, block, warp, line, activeLanes, lane, reason,
                 canStepBack, groups, variables)
KERNELPAD_FIELDS(TraceRequest, buffer, cell, iterations)
KERNELPAD_FIELDS(CellRead, cell, value, line, buffer, index)
KERNELPAD_FIELDS(CellWrite, deed, kernel, cell, isAtomic, before, after, reads, earlierReads)
KERNELPAD_FIELDS(CellHistory, cell, value, writes, earlierWrites)
KERNELPAD_FIELDS(WarpRequest, kernel, array, isShared, isWrite, bytes, elementBytes, block, warp, lanes, start, offsets,
                 cost, idealCost)
KERNELPAD_FIELDS(LineProfile, line, instructions, threadInstructions, branches, divergentBranches, globalRequests,
                 globalSectors, idealGlobalSectors, sharedRequests, sharedWavefronts, idealSharedWavefronts, examples)
KERNELPAD_FIELDS(Profile, lines, isWhole)
KERNELPAD_FIELDS(Timing, milliseconds, bytesMoved, launchMilliseconds)

KERNELPAD_FIELDS(WorkDone, instructions, sectors, wavefronts, threadInstructions, floatOperations, memoryBytes)
KERNELPAD_FIELDS(KernelEstimate, milliseconds, isLowerBound, limit, nearness, line, waste, occupancy, blocks,
                 shareOfCard, followsData, work, lines)
KERNELPAD_FIELDS(LaunchEstimate, times, milliseconds, work, longest)
KERNELPAD_FIELDS(Estimate, device, milliseconds, iterationMilliseconds, launches, isLowerBound, notes)

KERNELPAD_FIELDS(CellRun, first, count, step)
KERNELPAD_FIELDS(Ink, element, leaf)
KERNELPAD_FIELDS(Stroke, layout, cells, ink)
KERNELPAD_FIELDS(Handover, frame, isRepeated)

KERNELPAD_FIELDS(TimingRequest, mostRuns)
KERNELPAD_FIELDS(RunRequest, setup, program, device, folder, checks, estimates, timeoutSeconds, timeoutPerLaunch,
                 isLive, handover, purpose, standardInput, deviceIsAutomatic, readOnlyBuffers)
KERNELPAD_FIELDS(Resume, iterations, seconds, values, endsRun, step, strokes, passesUntil)
KERNELPAD_FIELDS(AnswerRequest, withFormulas)
KERNELPAD_FIELDS(Progress, fraction, elapsedSeconds, secondsLeft, iteration, measure)
KERNELPAD_FIELDS(BufferLayout, name, type, shape, pitch)
KERNELPAD_FIELDS(BufferResult, layout, comparedCells, mismatches, hasExpectation, hasPreviousRun)
KERNELPAD_FIELDS(Curves, measure, error, until, measureName, threadsOfIteration, millisecondsOfIteration)
KERNELPAD_FIELDS(LaunchSummary, kernel, grid, block, sharedBytes, evaluated)
KERNELPAD_FIELDS(RecordedLaunch, line, times, setup)
KERNELPAD_FIELDS(WrittenFile, name, bytes)
KERNELPAD_FIELDS(SimulatedPass, isWhole, launches, fraction, whyItEnded)
KERNELPAD_FIELDS(Coverage, hasRun, launches, hadChecks, wasOnGpu, wasProgram, leftOutMain, hadGuesses, simulatedPass,
                 gaps)
KERNELPAD_FIELDS(StreamTimeline::Step, kind, label, line, row, start, end, after)
KERNELPAD_FIELDS(StreamTimeline::Race, earlier, later, buffer)
KERNELPAD_FIELDS(StreamTimeline, rows, steps, races, stepsLeftOut)
KERNELPAD_FIELDS(LoopReport, iterations, mostIterations, measure, converged, curves, frames)
KERNELPAD_FIELDS(ProgramReport, status, recorded, files, streams)
KERNELPAD_FIELDS(RunTimes, kernelMilliseconds, gpuMilliseconds, totalMilliseconds)
KERNELPAD_FIELDS(Report, findings, launches, buffers, output, notes, coverage, paused, stopped, deviceLost, loop,
                 program, times, estimate, product)

KERNELPAD_FIELDS(BufferRef, name, version, iterations)
KERNELPAD_FIELDS(Region, rowLength, firstRow, firstColumn, rows, columns, axis)
KERNELPAD_FIELDS(Axis, low, high, isLog)
KERNELPAD_FIELDS(ValueRange, mode, isLog, low, high)
KERNELPAD_FIELDS(PictureQuery, region, leaf, maxWidth, maxHeight, range, withHistogram, withExtremes)
KERNELPAD_FIELDS(Picture, width, height, values, gaps, lows, highs, minimum, maximum, mean, finite, nonFinite, nans,
                 unwritten, uncovered, axis, histogram)
KERNELPAD_FIELDS(CellsRequest, buffer, region)
KERNELPAD_FIELDS(PictureRequest, buffer, query, minus)
KERNELPAD_FIELDS(SaveRequest, buffer, path)
KERNELPAD_FIELDS(AnimationRequest, frames, path)
KERNELPAD_FIELDS(DevicesRequest, name)
KERNELPAD_FIELDS(FilePiece, name, offset, bytes)
KERNELPAD_FIELDS(FileRequest, name, offset)
KERNELPAD_FIELDS(WarmUp, device)
KERNELPAD_FIELDS(Cells, bytes, known)
KERNELPAD_FIELDS(Failure, kind, text)

#undef KERNELPAD_FIELDS

} // namespace kp::worker
