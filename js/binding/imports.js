// For Emscripten's linker. The import is the caller's own object, which may be a Suspending.
// biome-ignore lint/correctness/noUndeclaredVariables: the linker defines it
addToLibrary({ must_stop: '=Module["mustStop"]' });
