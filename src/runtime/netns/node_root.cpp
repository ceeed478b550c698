#include "netdryrun/runtime/netns/node_root.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/runtime/bind_copy.hpp"
#include "netdryrun/runtime/netns/image_node.hpp"
#include "netdryrun/runtime/netns/image_programs.hpp"

#include <fstream>

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mount.h>
#include <sys/syscall.h>

namespace netdryrun::runtime::netns {
namespace {

// Any folder can carry the new root. This one always exists, and hides nothing that a lab would bind.
constexpr std::string_view staging_folder = "/proc/fs";
constexpr std::string_view host_view = "/.host", old_root = "/.host/old";

fs::path below(const fs::path& folder, const fs::path& absolute) {
    return folder / absolute.relative_path();
}

void make_mount_point(const fs::path& source, const fs::path& target) {
    fs::create_directories(fs::is_directory(source) ? target : target.parent_path());
    if (!fs::exists(target))
        std::ofstream{target};
}

void mount_bind(const fs::path& source, const fs::path& target) {
    make_mount_point(source, target);
    checked(mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr),
            "mount " + source.string());
}

void change_mount(const fs::path& target, mount_attr change) {
    checked(mount_setattr(AT_FDCWD, target.c_str(), AT_RECURSIVE, &change, sizeof change),
            "change a mount's options, which needs Linux 5.12");
}

void make_read_only(const fs::path& target) {
    change_mount(target, {.attr_set = MOUNT_ATTR_RDONLY});
}

void mount_read_only(const fs::path& source, const fs::path& target) {
    mount_bind(source, target);
    make_read_only(target);
}

void add_host_programs(const fs::path& root) {
    for (const fs::path path : {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives"}) {
        fs::create_directories(below(root, path).parent_path());
        if (fs::is_symlink(path)) {
            fs::create_directories(below(root, host_view));
            fs::copy_symlink(path, below(root, path));
            fs::copy_symlink(path, below(below(root, host_view), path));
        } else if (fs::is_directory(path)) {
            mount_read_only(path, below(below(root, host_view), path));
            fs::create_symlink(below(host_view, path), below(root, path));
        }
    }
    for (const fs::path path :
         {"/etc/ld.so.cache", "/etc/protocols", "/etc/services", "/etc/iproute2", "/etc/os-release"})
        if (fs::exists(path))
            copy_bind(path, below(root, path));
}

void add_devices(const fs::path& root) {
    for (const fs::path path :
         {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/net/tun"})
        if (fs::exists(path))
            mount_bind(path, below(root, path));
    for (const auto& [name, target] :
         {std::pair{"fd", ""}, {"stdin", "/0"}, {"stdout", "/1"}, {"stderr", "/2"}})
        fs::create_symlink(std::string("/proc/self/fd") + target, root / "dev" / name);
}

void add_kernel_views(const fs::path& root) {
    constexpr auto safely = MS_NOSUID | MS_NODEV | MS_NOEXEC;
    checked(mount("proc", (root / "proc").c_str(), "proc", safely, nullptr),
            "mount /proc for a node; inside a container, this needs --privileged");
    // When the host's root runs a lab, file permissions alone would let a node change the host's kernel.
    for (const auto& section : fs::directory_iterator(root / "proc/sys"))
        if (section.path().filename() != "net")
            mount_read_only(section, section);
    if (const auto trigger = root / "proc/sysrq-trigger"; fs::exists(trigger))
        mount_read_only(trigger, trigger);
    // Twice, since `ip netns exec` replaces /sys, and the kernel allows that only while another is in sight.
    // Where it cannot be mounted at all, few labs miss it.
    for (const auto& place : {root / "sys", below(root, host_view) / "sys"}) {
        fs::create_directories(place);
        if (mount("sysfs", place.c_str(), "sysfs", safely, nullptr) == 0)
            make_read_only(place);
    }
    // This folder shows only the node's own interfaces. Labs set bridge and bond options there.
    if (const auto interfaces = root / "sys/devices/virtual/net"; fs::exists(interfaces)) {
        mount_bind(interfaces, interfaces);
        change_mount(interfaces, {.attr_clr = MOUNT_ATTR_RDONLY});
    }
}

// Makes `folder` writable. A link into the host's view becomes a real folder of links to what it held.
fs::path open_up(const fs::path& folder) {
    fs::path reached = "/";
    for (const auto& step : folder.relative_path()) {
        reached /= step;
        if (fs::is_symlink(reached) && !is_within(fs::read_symlink(reached), host_view)) {
            reached = open_up((reached.parent_path() / fs::read_symlink(reached)).lexically_normal());
        } else if (fs::is_symlink(reached)) {
            // Listed first, since replacing /usr or /lib cuts every path through it.
            const auto original = fs::read_symlink(reached);
            const std::vector<fs::path> entries(fs::directory_iterator(original), {});
            fs::remove(reached);
            fs::create_directory(reached);
            for (const auto& entry : entries)
                fs::create_symlink(entry, reached / entry.filename());
        }
        fs::create_directory(reached);
    }
    return reached;
}

void mount_empty_folder(const fs::path& target) {
    checked(mount("tmpfs", target.c_str(), "tmpfs", MS_NOSUID, "mode=755"), "mount a node's files");
}

// Where this program has one of its libraries from.
fs::path library_file(const char* name) {
    const link_map* library = nullptr;
    void* const handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0)
        throw Error("cannot find this machine's {}", name);
    return fs::canonical(library->l_name);
}

void add_launcher(const fs::path& root) {
    mount_read_only(library_file(LD_SO), below(root, image_node::loader));
    std::ofstream(below(root, image_node::launcher)) << launcher_program();
    fs::permissions(below(root, image_node::launcher), fs::perms::owner_all);
}

fs::path build_host_root(const fs::path& root) {
    for (const auto* folder : {"dev/shm", "etc", "home", "opt", "proc", "root", "run/netns", "sys", "tmp",
                               "var/lib", "var/log", "var/tmp"})
        fs::create_directories(root / folder);
    fs::create_symlink("../run", root / "var/run");
    add_host_programs(root);
    add_launcher(root);
    return root;
}

fs::path build_image_root(const fs::path& staging, const fs::path& image) {
    fs::current_path(staging); // The options of an overlay cannot take just any path.
    for (const auto* folder : {"changes", "work", "root"})
        fs::create_directory(folder);
    mount_read_only(image, "image");
    checked(mount("overlay", "root", "overlay", MS_NOSUID,
                  "lowerdir=image,upperdir=changes,workdir=work,userxattr"),
            "lay a node's files over its image, for which the kernel needs overlayfs");
    auto root = staging / "root";
    // The host's files are still in reach, so no link of the image's may be followed.
    for (const fs::path folder : std::array<std::string_view, 4>{"/dev", "/proc", "/sys", host_view}) {
        if (!fs::is_directory(fs::symlink_status(below(root, folder))))
            fs::remove(below(root, folder));
        fs::create_directory(below(root, folder));
    }
    mount_empty_folder(root / "dev");
    fs::create_directory(root / "dev/shm");
    mount_empty_folder(below(root, host_view));
    mount_read_only(library_file(LIBC_SO).parent_path(), below(root, image_node::libraries));
    add_launcher(root);
    return root;
}

fs::path make_room_for(const fs::path& path, const NodePlan& node) {
    if (node.image.empty()) {
        auto place = open_up(path.parent_path()) / path.filename();
        fs::remove_all(place);
        return place;
    }
    fs::create_directories(path.parent_path());
    // Before Linux 6.6, an overlay in memory cannot put a new folder in the place of one of the image's.
    if (fs::is_directory(path))
        mount_empty_folder(path);
    else
        fs::remove(path);
    return path;
}

} // namespace

void enter_node_root(const NodePlan& node) {
    std::vector<fs::path> sources;
    for (const auto& bind : node.binds)
        sources.push_back(below(old_root, fs::canonical(bind.source)));
    mount_empty_folder(staging_folder);
    const auto root =
        node.image.empty() ? build_host_root(staging_folder) : build_image_root(staging_folder, node.image);
    add_devices(root);
    add_kernel_views(root);
    fs::create_directories(below(root, old_root));
    checked(syscall(SYS_pivot_root, root.c_str(), below(root, old_root).c_str()), "enter a node's root");
    checked(chdir("/"), "enter a node's root");

    // From here on no path, whatever links a bound folder holds, leads to a file of the host's by accident.
    if (node.image.empty())
        for (const auto* folder : {"/usr/local/bin", "/usr/local/sbin"})
            open_up(folder);
    else
        make_read_only(old_root);
    for (const auto& folder : node.folders)
        fs::create_directories(folder);
    for (const auto& [path, content] : node.files) {
        const auto place = make_room_for(path, node);
        std::ofstream(place) << content;
        if (content.starts_with("#!"))
            fs::permissions(place, fs::perms::owner_exec, fs::perm_options::add);
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const auto place = make_room_for(node.binds[i].target, node);
        if (node.binds[i].copy)
            copy_bind(sources[i], place);
        else
            mount_read_only(sources[i], place);
    }
    checked(umount2(old_root.data(), MNT_DETACH), "leave the host's root");
    fs::remove(old_root);
}

void preload_parts_of_old_glibc() {
    glob_t found{}; // Only those releases have their version in this name.
    if (glob("{,/usr}/lib{,64,/*-linux-gnu}/libdl-2.*.so", GLOB_BRACE, nullptr, &found) == 0)
        std::ofstream("/etc/ld.so.preload", std::ios::app) << "libdl.so.2\nlibpthread.so.0\n";
    globfree(&found);
}

} // namespace netdryrun::runtime::netns
