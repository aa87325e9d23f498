//! Each promise of the sandbox. Every blocked action is aimed at something that the test made, and
//! is shown to succeed under `--no-sandbox`, so that its test can fail.

use std::{
    fs,
    net::{TcpListener, UdpSocket},
    os::unix::{
        fs::symlink,
        net::{UnixDatagram, UnixListener},
    },
    process::{Child, Command},
};

use judge::model::Verdict::*;

use crate::world::{ADD, Output, World, hints, installed};

const HEADERS: &str = "#include <arpa/inet.h>\n#include <sys/mman.h>\n#include <sys/ptrace.h>\n#include <sys/resource.h>\n#include <sys/syscall.h>\n#include <sys/un.h>\n#include <utime.h>\n";

/// `attempt` is statements that end by setting `done`. Returns the hints given when it was blocked.
#[track_caller]
fn blocked(world: &World, attempt: &str) -> String {
    world
        .c("a.c", &format!("{HEADERS}\n;; int done; {attempt}; puts(done ? \"3\" : \"blocked\");"));
    let case = world.expect("p a.c", Wa);
    assert!(case.message.contains("blocked"), "{case:?}");
    world.expect("p a.c --no-sandbox", Ac);
    hints(&case)
}

struct Bystander(Child);

impl Bystander {
    fn new() -> Self {
        Self(Command::new("sleep").arg("60").spawn().unwrap())
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn it_cannot_read_answers_or_the_users_files() {
    let world = World::adding();
    world.write("diary.txt", "private");
    for path in ["p/tests/1.out", "diary.txt", "a.c", "p/tests", "../cache"] {
        blocked(&world, &format!("done = open({:?}, O_RDONLY) >= 0", world.path(path)));
    }
}

#[test]
fn it_cannot_change_a_file_or_its_metadata() {
    let world = World::adding();
    let (file, other) = (world.path("diary.txt"), world.path("other"));
    for attempt in [
        format!("open({file:?}, O_WRONLY) >= 0"),
        format!("open({file:?}, O_RDONLY | O_TRUNC) >= 0"),
        format!("!truncate({file:?}, 0)"),
        format!("!unlink({file:?})"),
        format!("!rename({file:?}, {other:?})"),
        format!("!link({file:?}, \"mine\")"),
        format!("!symlink({file:?}, \"mine\")"),
        format!("!mkdir({:?}, 0700)", world.path("folder")),
        format!("!chmod({file:?}, 0600)"),
        format!("!chown({file:?}, getuid(), -1)"),
        format!("!utime({file:?}, 0)"),
    ] {
        blocked(world.write("diary.txt", "private"), &format!("done = {attempt}"));
    }
}

#[test]
fn it_cannot_change_its_own_input() {
    let world = World::adding();
    let attempts = r#"write(0, "9", 1); ftruncate(0, 0); write(open("/dev/stdin", O_WRONLY), "9", 1); fchmod(0, 0); futimens(0, 0);"#;
    let before = fs::metadata(world.path("p/tests/1.in")).unwrap();
    world.c("a.c", &format!("{attempts} {ADD}")).expect("p a.c", Ac);
    let after = fs::metadata(world.path("p/tests/1.in")).unwrap();
    assert_eq!(
        (before.modified().unwrap(), before.permissions(), "1 2\n"),
        (after.modified().unwrap(), after.permissions(), &*world.read("p/tests/1.in"))
    );
}

#[test]
fn it_cannot_open_a_connection() {
    let world = World::adding();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    for (kind, address) in [("SOCK_STREAM", tcp.local_addr()), ("SOCK_DGRAM", udp.local_addr())] {
        let port = address.unwrap().port();
        let to = format!(
            "struct sockaddr_in to = {{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}"
        );
        let said = blocked(
            &world,
            &format!("{to}; done = !connect(socket(AF_INET, {kind}, 0), (void *)&to, sizeof to)"),
        );
        assert!(said.contains("tried to open a network connection"), "{said}");
    }

    let (stream, datagram) = (world.outside("s"), world.outside("d"));
    let _listeners = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
    blocked(
        &world,
        &format!(
            "struct sockaddr_un to = {{AF_UNIX, {stream:?}}}; done = !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to)"
        ),
    );
    let pair = "int pair[2] = {-1}; socketpair(AF_UNIX, SOCK_DGRAM, 0, pair)";
    blocked(
        &world,
        &format!(
            "struct sockaddr_un to = {{AF_UNIX, {datagram:?}}}; {pair}; done = sendto(pair[0], \"x\", 1, 0, (void *)&to, sizeof to) == 1"
        ),
    );
}

#[test]
fn it_cannot_signal_or_inspect_another_process() {
    let (world, bystander) = (World::adding(), Bystander::new());
    let pid = bystander.0.id();
    assert!(
        blocked(&world, &format!("done = !kill({pid}, SIGCONT)"))
            .contains("tried to signal another process")
    );
    for attempt in [
        format!("!syscall(SYS_tgkill, {pid}, {pid}, SIGCONT)"),
        format!("!fcntl(2, F_SETOWN, {pid})"),
        format!("!setpriority(PRIO_PROCESS, {pid}, 19)"),
        format!("!prlimit({pid}, RLIMIT_CORE, &(struct rlimit){{0, 0}}, 0)"),
        format!("open(\"/proc/{pid}/cmdline\", O_RDONLY) >= 0"),
        format!("open(\"/proc/{pid}/environ\", O_RDONLY) >= 0"),
        // Its parent is the launcher that this run started.
        "!kill(getppid(), 0)".to_owned(),
    ] {
        blocked(&world, &format!("done = {attempt}"));
    }
}

#[test]
fn it_cannot_trace() {
    let child = "int child = fork(); if (!child) { sleep(5); _exit(0); }";
    let said = blocked(
        &World::adding(),
        &format!("{child} done = !ptrace(PTRACE_SEIZE, child, 0, 0); kill(child, SIGKILL)"),
    );
    assert!(said.contains("tried to trace"), "{said}");
}

#[test]
fn it_cannot_slip_out_of_its_group_or_hide_memory() {
    let world = World::adding();
    blocked(&world, "if (!fork()) _exit(setsid() > 0); wait(&done)");
    blocked(&world, r#"done = memfd_create("hidden", 0) >= 0"#);
}

#[test]
fn it_sees_nothing_of_the_users_environment_or_open_files() {
    let world = World::adding();
    world.c("a.c", r#"puts(getenv("SECRET") || fcntl(9, F_GETFD) >= 0 ? "leaked" : "3");"#);
    for flag in ["", "--no-sandbox"] {
        let script = format!("exec \"$0\" run p a.c {flag} 9< a.c");
        Output::of(
            world
                .settle(Command::new("sh"))
                .args(["-c", &script, env!("CARGO_BIN_EXE_judge")])
                .env("SECRET", "1"),
        )
        .exits(0);
    }
}

#[test]
fn scratch_is_writable_clean_and_limited() {
    let world = World::new();
    world
        .case("p", "1", "1 2\n", "3\n")
        .case("p", "2", "1 2\n", "3\n")
        .write("p/problem.toml", "output_limit = '16MiB'");
    let litter = r#"assert(open("left", O_CREAT | O_EXCL | O_WRONLY, 0) >= 0 && !mkdir("folder", 0700) && fopen("folder/file", "w"));"#;
    world.c("a.c", &format!("{litter} {ADD}")).expect("p a.c -j 1", Ac);
    let files = |count: u32, then: &str| {
        format!(
            r#"static char block[1 << 20]; for (int i = 0; i < {count}; i++) {{ char name[] = "XXXXXX"; write(mkstemp(name), block, sizeof block); {then} }} usleep(300000); {ADD}"#
        )
    };
    world.c("a.c", &files(15, "")).expect("p a.c", Ac);
    world.c("a.c", &files(17, "")).expect("p a.c", Ole);
    world.c("a.c", &files(17, "unlink(name);")).expect("p a.c", Ole);
    assert_eq!(world.outside("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_folder_that_it_locked_is_removed_all_the_same() {
    let world = World::adding();
    world
        .c(
            "a.c",
            &format!(
                r#"mkdir("locked", 0300); creat("locked/file", 0); mkdir("shut", 0500); {ADD}"#
            ),
        )
        .results("run p a.c");
    assert_eq!(world.outside("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn processes_are_bounded_in_number() {
    let forks = |count: u32| {
        format!(
            "done = 1; for (int i = 0; i < {count}; i++) {{ int child = fork(); if (!child) {{ sleep(20); _exit(0); }} done &= child > 0; }}"
        )
    };
    let world = World::adding();
    assert!(blocked(&world, &forks(300)).contains("too many processes"));
    world.c("a.c", &format!("int {} assert(done); {ADD}", forks(200))).expect("p a.c", Ac);
    // Only those alive at once count.
    world.c("a.c", &format!("for (int i = 0; i < 600; i++) {{ int child = fork(); assert(child >= 0); if (!child) _exit(0); wait(0); }} {ADD}")).expect("p a.c", Ac);
    assert!(
        world
            .c("a.c", &format!("int {} sleep(20);", forks(600)))
            .expect("p a.c --no-sandbox", Re)
            .message
            .contains("processes")
    );
}

#[test]
fn a_compiler_cannot_read_an_answer() {
    let world = World::adding();
    world
        .case("p", "1", "1 2\n", "314159\n")
        .write("p/leak.h", "")
        .write("../elsewhere/secret.h", "314159");
    fs::remove_file(world.path("p/leak.h")).unwrap();
    symlink("tests/1.out", world.path("p/leak.h")).unwrap();
    let include = |path: &str| format!("printf(\"%d\",\n#include \"{path}\"\n);");
    let answer = world.path("p/tests/1.out").display().to_string();
    for path in ["p/tests/1.out", "p/leak.h", "../elsewhere/secret.h", &answer] {
        world
            .c("a.c", &include(path))
            .judge("run p a.c")
            .exits(1)
            .says("CE")
            .says("kept from the compiler")
            .never_says("314159");
    }
    world.expect("p a.c --no-sandbox", Ac);
    world
        .write("a.rs", format!("fn main() {{ print!(\"{{}}\", include_str!({answer:?})); }}"))
        .judge("run p a.rs")
        .exits(1)
        .says("CE");
    world.expect("p a.rs --no-sandbox", Ac);
}

#[test]
fn a_problems_own_programs_are_confined() {
    let world = World::adding();
    let escape = format!("touch {:?}", world.path("escaped"));
    world.write("p/problem.toml", "[checker]\nprogram = 'c.sh'\n[validator]\nprogram = 'c.sh'\n[[generate]]\nname = 'g'\nprogram = 'c.sh'");
    world.write("p/c.sh", format!("{escape}; true")).write("p/submissions/accepted/a.sh", "echo 3");
    world
        .write("q/problem.yaml", "validation: custom\nlimits: {time_limit: 1}")
        .write("q/data/secret/1.in", "")
        .write("q/data/secret/1.ans", "")
        .write("q/submissions/accepted/a.sh", "true");
    world.script(
        "q/output_validators/v/build",
        &format!("#!/bin/sh\n{escape}\nprintf '#!/bin/sh\\nexit 42' > run; chmod +x run"),
    );
    for problem in ["p", "q"] {
        world.judge(&format!("verify {problem}")).never_says("BROKEN");
        assert!(!world.path("escaped").exists());
        world.judge(&format!("verify {problem} --no-sandbox --no-cache"));
        fs::remove_file(world.path("escaped")).unwrap();
    }
}

#[test]
fn cargo_is_confined_and_is_never_used_inside_a_problem() {
    let world = World::adding();
    for package in ["mine", "p/submissions/accepted/theirs"] {
        world.write(
            &format!("{package}/Cargo.toml"),
            "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'",
        );
        world.write(
            &format!("{package}/build.rs"),
            format!("fn main() {{ let _ = std::fs::write({:?}, \"\"); }}", world.path("escaped")),
        );
        world.write(&format!("{package}/src/main.rs"), "fn main() { println!(\"3\"); }");
    }
    world.expect("p p/submissions/accepted/theirs/src/main.rs --no-sandbox", Ac);
    world.expect("p mine/src/main.rs", Ac);
    assert!(!world.path("escaped").exists());
    world.expect("p mine/src/main.rs --no-sandbox", Ac);
    assert!(world.path("escaped").exists());
}

#[test]
fn a_problem_cannot_loosen_the_sandbox_or_reach_outside() {
    let world = World::adding();
    world.write("diary.txt", "dear diary").write("a.sh", "cat");
    world
        .write("p/problem.toml", "sandbox = false")
        .judge("run p a.sh")
        .exits(2)
        .says("unknown key `sandbox`");
    world.write("p/problem.toml", "").write("p/tests/2.out", "");
    symlink("../../diary.txt", world.path("p/tests/2.in")).unwrap();
    world.judge("run p a.sh").exits(2).says("2.in").never_says("dear diary");
}

/// Runs the judge under a seccomp filter of the test's own, to stand for another kind of system.
fn under_filter(world: &World, call: &str, action: &str, flags: &str, line: &str) -> Output {
    let headers = "#include <errno.h>\n#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n#include <sys/syscall.h>";
    world.c("wrap.c", &format!(
        "{headers}\n;; struct sock_filter steps[] = {{ BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, {call}, 0, 1),
             BPF_STMT(BPF_RET | BPF_K, {action}), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW) }};
         prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
         int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, {flags}, &(struct sock_fprog){{4, steps}});
         assert(listener >= 0); fcntl(listener, F_SETFD, 0); execv(argv[1], argv + 1);"
    ));
    Output::of(world.settle(Command::new("cc")).args(["wrap.c", "-o", "wrap"])).exits(0);
    Output::of(
        world
            .settle(Command::new(world.path("wrap")))
            .arg(env!("CARGO_BIN_EXE_judge"))
            .args(line.split(' ')),
    )
}

#[test]
fn without_landlock_it_says_so_and_names_the_way_out() {
    let world = World::adding();
    world.c("a.c", ADD);
    let judge = |line| {
        under_filter(&world, "SYS_landlock_create_ruleset", "SECCOMP_RET_ERRNO | ENOSYS", "0", line)
    };
    judge("run p a.c").exits(2).says("Landlock").says("--no-sandbox").says("sandbox = false");
    judge("doctor").says("unavailable");
    judge("run p a.c --no-sandbox").exits(0);
    world.config("sandbox = false");
    judge("run p a.c").exits(0);
}

#[test]
fn it_confines_where_user_namespaces_are_forbidden() {
    let (world, bystander) = (World::adding(), Bystander::new());
    let (answer, pid) = (world.path("p/tests/1.out"), bystander.0.id());
    world.c("a.c", &format!("assert(open({answer:?}, O_RDONLY) < 0 && kill({pid}, 0) < 0); if (!fork()) _exit(0); wait(0); {ADD}"));
    under_filter(&world, "SYS_unshare", "SECCOMP_RET_ERRNO | EPERM", "0", "run p a.c").exits(0);
}

#[test]
fn a_sandbox_that_denies_what_it_granted_is_named() {
    let world = World::adding();
    let judge =
        |line| under_filter(&world, "SYS_landlock_add_rule", "SECCOMP_RET_ERRNO", "0", line);
    world.c("a.c", ADD);
    judge("run p a.c").exits(2).says("Landlock cannot serve");
    judge("doctor").says("unavailable").says("Landlock cannot serve");
}

#[test]
fn not_even_the_scratch_folders_mode_or_size_carries_over() {
    let world = World::adding();
    world.case("p", "2", "1 2\n", "3\n").case("p", "3", "1 2\n", "3\n");
    let fresh = r#"struct stat own; stat(".", &own); assert((own.st_mode & 0777) == 0700 && own.st_size <= 4096);"#;
    let many = r#"char name[99]; for (int i = 0; i < 300; i++) sprintf(name, "%090d", i), close(creat(name, 0600));"#;
    for change in [r#"chmod(".", 0755);"#, many] {
        world.c("a.c", &format!("{fresh} {change} {ADD}")).expect("p a.c -j 1", Ac);
    }
}

#[test]
fn temporary_files_work_and_shared_memory_is_explained() {
    let world = World::adding();
    world
        .c("a.c", &format!("assert(fputs(\"x\", tmpfile()) >= 0 && tmpfile()); {ADD}"))
        .expect("p a.c", Ac);
    if installed("javac") {
        let source = r#"class A { public static void main(String[] a) throws Exception { java.io.File.createTempFile("abc", ""); System.out.println(3); } }"#;
        world.write("A.java", source).expect("p A.java", Ac);
    }
    if installed("python3") {
        world.write("a.py", "import multiprocessing\nmultiprocessing.Pool(2)");
        assert!(hints(&world.expect("p a.py", Re)).contains("/dev/shm, which the sandbox forbids"));
    }
}

#[test]
fn a_problems_programs_and_other_solutions_never_come_along() {
    let world = World::adding();
    world
        .write("p/problem.toml", "")
        .c("p/submissions/accepted/a.c", ADD)
        .c("p/model.h", ADD)
        .c("class/honest.c", ADD)
        .c("class/own.h", ADD);
    for (copied, file) in [
        ("../p/submissions/accepted/a.c", "class/a.c"),
        ("../p/model.h", "class/a.c"),
        ("honest.c", "class/a.c"),
        ("submissions/accepted/a.c", "p/a.c"),
    ] {
        let (results, output) = world
            .write(file, format!("#include \"{copied}\""))
            .results(&format!("run p {file} class/honest.c"));
        assert_eq!([results.results[0].verdict, results.results[1].verdict], [Ce, Ac]);
        output.says("kept from the compiler");
    }
    world.write("class/a.c", "#include \"own.h\"").judge("run p class/a.c class/honest.c").exits(0);
    world
        .write("p/submissions/accepted/b.c", "#include \"a.c\"")
        .judge("verify p")
        .exits(1)
        .says("does not compile");
    if installed("python3") {
        world
            .write("class/heapq.py", "print(3)")
            .write("class/b.py", "import heapq\nprint(heapq.nlargest(1, [3])[0])");
        world.judge("run p class/heapq.py class/b.py").exits(0);
    }
}
