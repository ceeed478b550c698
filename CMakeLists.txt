cmake_minimum_required(VERSION 3.25)
project(netdryrun VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Tests a network change on real routing software before production")

option(NETDRYRUN_TESTS "Build the unit tests" OFF)
option(NETDRYRUN_WERROR "Treat compiler warnings as errors" OFF)
option(NETDRYRUN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(NETDRYRUN_FUZZ "Build the libFuzzer targets; needs clang" OFF)
option(NETDRYRUN_UNITY "Compile each folder as one unit, which reads the heavy headers once" ON)
option(NETDRYRUN_WHOLE "Compile each target as one unit: quicker from scratch, slower after an edit" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON) # The libraries compile side by side.

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json filesystem)
find_package(yaml-cpp REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(CLI11 REQUIRED)
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)

# Leaving the later members of an aggregate at their defaults is how values are built here.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # g++ 12 raises these inside libstdc++ and Asio for correct code.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-mismatched-new-delete -Wno-subobject-linkage)
endif()
if(NETDRYRUN_WERROR)
    add_compile_options(-Werror)
endif()
if(NETDRYRUN_SANITIZE OR NETDRYRUN_FUZZ)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=address,undefined)
endif()
if(NETDRYRUN_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Adds each folder's sources, and its subfolders', to a target, as one unity group.
function(add_folders target parent)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${NETDRYRUN_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${parent}/${folder}/*.cpp)
        list(FILTER sources EXCLUDE REGEX "/(main.cpp$|preload/)")
        if(NETDRYRUN_WHOLE)
            set(folder whole)
        endif()
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
        target_sources(${target} PRIVATE ${sources})
    endforeach()
endfunction()

# Makes a file's text available as `embedded::NAME`, from "netdryrun/embedded/FILE.hpp".
function(embed path)
    cmake_path(GET path FILENAME file)
    string(MAKE_C_IDENTIFIER ${file} name)
    file(READ ${path} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(CONFIGURE OUTPUT generated/netdryrun/embedded/${file}.hpp @ONLY CONTENT [[#pragma once
namespace netdryrun::embedded { inline constexpr const char* @name@ = R"embedded(@text@)embedded"; }
]])
endfunction()
foreach(part page.html page.css page.js dom.js layout.js picture.js comparison.html comparison.js)
    embed(src/report/page/${part})
endforeach()
embed(schemas/mcp-result-v1.json)
embed(schemas/netdryrun.schema.json)

# The part that starts no process and includes no Asio.
add_library(netdryrun_logic STATIC)
add_folders(netdryrun_logic src base net input topology platform check diff explain blueprint report)
target_include_directories(netdryrun_logic PUBLIC include ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(netdryrun_logic PRIVATE NETDRYRUN_VERSION="${PROJECT_VERSION}")
target_link_libraries(netdryrun_logic
    PUBLIC fmt::fmt Boost::json
    PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> OpenSSL::Crypto pugixml::pugixml
            ${PCRE2_LIBRARY})

add_library(netdryrun_engine STATIC)
add_folders(netdryrun_engine src process runtime engine workflow)
target_link_libraries(netdryrun_engine PUBLIC netdryrun_logic PRIVATE Boost::filesystem)
include(src/runtime/netns/clock/library.cmake)
add_subdirectory(src/probe)
add_subdirectory(src/launcher)

add_executable(netdryrun src/cli/main.cpp)
add_folders(netdryrun src mcp cli)
target_link_libraries(netdryrun PRIVATE netdryrun_engine CLI11::CLI11)
# CLI11 is slow to compile, and slower to optimize, for code that runs once.
set_source_files_properties(src/cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

include(tools/packaging/packaging.cmake)

if(NETDRYRUN_TESTS OR NETDRYRUN_FUZZ)
    enable_testing()
    add_subdirectory(test)
endif()
