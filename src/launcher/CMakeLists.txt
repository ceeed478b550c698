# The programs for nodes that run their own image, and the source file that carries them into netdryrun.
set(CMAKE_EXE_LINKER_FLAGS "") # Those are for this machine.

add_executable(launcher main.cpp)
target_include_directories(launcher PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(launcher PRIVATE -O2 -fno-sanitize=all -fno-exceptions)
add_executable(probe_in_image $<TARGET_OBJECTS:probe_objects>)

# They load this machine's C library, from where runtime/netns/image_node.hpp has it.
foreach(program launcher probe_in_image)
    target_link_options(${program} PRIVATE -fno-sanitize=all -s -static-libstdc++ -static-libgcc
        LINKER:--gc-sections,--as-needed,--dynamic-linker=/.host/ld.so,--disable-new-dtags,-rpath=/.host/lib)
endforeach()

set(folder ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(../runtime/netns/image_programs.cpp TARGET_DIRECTORY netdryrun_engine PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON OBJECT_DEPENDS "${folder}/launcher;${folder}/probe_in_image"
    COMPILE_DEFINITIONS FOLDER="${folder}")
add_dependencies(netdryrun_engine launcher probe_in_image)
