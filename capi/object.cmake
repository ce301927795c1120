# Builds OBJECT, of which both libraries are made. Link-time optimisation has left only crampon_* visible in it.
# The rest of Rust's archive is not used: it carries a sqrtf, a memcpy and more that would replace the program's.
cmake_minimum_required(VERSION 3.21)

if(RUST_TARGET)
    set(target_option --target ${RUST_TARGET})
endif()
if(RUST_CPU)
    set(ENV{RUSTFLAGS} "$ENV{RUSTFLAGS} -Ctarget-cpu=${RUST_CPU}")
endif()
execute_process(
    COMMAND ${CARGO} rustc --quiet --release --lib --features standalone --crate-type staticlib
        --target-dir ${FOLDER} ${target_option} --message-format json-render-diagnostics
    OUTPUT_VARIABLE messages
    COMMAND_ERROR_IS_FATAL ANY)

# Cargo keeps a build for each set of options and runs no compiler on going back to one. So the object comes from
# the archive that Cargo names each time, and not from a side effect of compiling.
string(REGEX MATCH "\"filenames\":\\[\"[^\"]*crampon_c\\.(a|lib)\"" archive "${messages}")
string(JSON archive GET "{${archive}]}" filenames 0)
file(REMOVE_RECURSE ${FOLDER}/members)
file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${FOLDER}/members PATTERNS "crampon_c*")
file(GLOB member ${FOLDER}/members/*)
file(COPY_FILE "${member}" ${OBJECT} ONLY_IF_DIFFERENT)
