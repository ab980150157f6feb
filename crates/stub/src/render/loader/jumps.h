/* Each function loads the address of its table entry into a scratch register, and jumps to where
   the entry points. At first that is `bind`, which keeps every register that may hold an argument
   while it has the entry resolved. */
#if defined(__x86_64__)
#define ROCM_GEN_JUMP(entry) "endbr64\nleaq " entry "(%rip), %r11\njmp *(%r11)\n"

/* No macro tells of GCC's -masm=intel. But `push 0` is two bytes long in that syntax alone. */
#if defined(__clang__)
#define ROCM_GEN_OWN_SYNTAX ".att_syntax prefix\n"
#define ROCM_GEN_BUILDS_SYNTAX ""
#else
#define ROCM_GEN_OWN_SYNTAX "1: push 0\n.set .Lrocm_gen_push_size, . - 1b\n.att_syntax prefix\n"
#define ROCM_GEN_BUILDS_SYNTAX ".if .Lrocm_gen_push_size == 2\n.intel_syntax noprefix\n.endif\n"
#endif

/* XSAVE keeps the whole of each vector register, up to AVX-512's, in at most 2,688 bytes. CPUID says
   whether it is there, and is so slow in a virtual machine that its answer is kept. */
#define ROCM_GEN_BIND \
    "endbr64\n" \
    "pushq %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n" \
    "movq %rsp, %rbp\n.cfi_def_cfa_register %rbp\n" \
    "pushq %rbx\n.cfi_offset %rbx, -24\n" \
    "pushq %rax\npushq %rcx\npushq %rdx\npushq %rsi\npushq %rdi\npushq %r8\npushq %r9\npushq %r10\n" \
    "subq $2688, %rsp\nandq $-64, %rsp\n" \
    ".local .Lrocm_gen_features\n.comm .Lrocm_gen_features, 4, 4\n" \
    "movl .Lrocm_gen_features(%rip), %ebx\ntestl %ebx, %ebx\njnz 5f\n" \
    "movl $1, %eax\ncpuid\nmovl %ecx, %ebx\nmovl %ecx, .Lrocm_gen_features(%rip)\n5:\n" \
    "btl $27, %ebx\njnc 1f\n" \
    "xorl %eax, %eax\nleaq 512(%rsp), %rdi\nmovl $8, %ecx\nrep stosq\n" \
    "movl $0xe6, %eax\nxorl %edx, %edx\nxsave (%rsp)\njmp 2f\n" \
    "1: fxsave (%rsp)\n" \
    "2: movq %r11, %rdi\ncall " ROCM_GEN_SYMBOL(resolve) "\nmovq %rax, %r11\n" \
    "btl $27, %ebx\njnc 3f\n" \
    "movl $0xe6, %eax\nxorl %edx, %edx\nxrstor (%rsp)\njmp 4f\n" \
    "3: fxrstor (%rsp)\n" \
    "4: leaq -72(%rbp), %rsp\n" \
    "popq %r10\npopq %r9\npopq %r8\npopq %rdi\npopq %rsi\npopq %rdx\npopq %rcx\npopq %rax\n" \
    "popq %rbx\npopq %rbp\n.cfi_def_cfa %rsp, 8\n" \
    "jmp *%r11\n"
#else
/* `hint 34` is BTI's landing pad, in a spelling that every assembler takes. */
#define ROCM_GEN_JUMP(entry) \
    "hint 34\nadrp x16, " entry "\nadd x16, x16, :lo12:" entry "\nldar x17, [x16]\nbr x17\n"
#define ROCM_GEN_OWN_SYNTAX ""
#define ROCM_GEN_BUILDS_SYNTAX ""
#define ROCM_GEN_EACH_PAIR(move) \
    move " x0, x1, [sp, 16]\n" move " x2, x3, [sp, 32]\n" move " x4, x5, [sp, 48]\n" \
    move " x6, x7, [sp, 64]\n" move " x8, x9, [sp, 80]\n" move " x10, x11, [sp, 96]\n" \
    move " x12, x13, [sp, 112]\n" move " x14, x15, [sp, 128]\n" \
    move " q0, q1, [sp, 144]\n" move " q2, q3, [sp, 176]\n" move " q4, q5, [sp, 208]\n" \
    move " q6, q7, [sp, 240]\n" move " q8, q9, [sp, 272]\n" move " q10, q11, [sp, 304]\n" \
    move " q12, q13, [sp, 336]\n" move " q14, q15, [sp, 368]\n" move " q16, q17, [sp, 400]\n" \
    move " q18, q19, [sp, 432]\n" move " q20, q21, [sp, 464]\n" move " q22, q23, [sp, 496]\n"

#define ROCM_GEN_BIND \
    "hint 34\n" \
    "sub sp, sp, 528\n.cfi_def_cfa_offset 528\n" \
    "stp x29, x30, [sp]\n.cfi_offset x29, -528\n.cfi_offset x30, -520\nmov x29, sp\n" \
    ROCM_GEN_EACH_PAIR("stp") \
    "mov x0, x16\nbl " ROCM_GEN_SYMBOL(resolve) "\nmov x17, x0\n" \
    ROCM_GEN_EACH_PAIR("ldp") \
    "ldp x29, x30, [sp]\n.cfi_restore x29\n.cfi_restore x30\n" \
    "add sp, sp, 528\n.cfi_def_cfa_offset 0\n" \
    "br x17\n"
#endif

#define ROCM_GEN_HIDDEN_FUNCTION(symbol) \
    ".p2align 4\n.globl " symbol "\n.hidden " symbol "\n.type " symbol ", %function\n" symbol ":\n"
#if ROCM_GEN_IS_PRIVATE
#define ROCM_GEN_VISIBILITY ".hidden \\name\n"
#else
#define ROCM_GEN_VISIBILITY ""
#endif

/* The assembler makes each jump and its table entry, several times faster than the compiler would. */
#define ROCM_GEN_JUMP_NAME ROCM_GEN_SYMBOL(jump_) "\\name"
__asm__(".macro rocm_gen_jump name, fallback\n"
        ".data\n.Lrocm_gen_entry_\\name: .quad " ROCM_GEN_SYMBOL(bind) ", 2f, \\fallback\n"
        ".section .rodata\n2: .asciz \"\\name\"\n"
        ".text\n" ROCM_GEN_HIDDEN_FUNCTION(ROCM_GEN_JUMP_NAME) ROCM_GEN_JUMP(".Lrocm_gen_entry_\\name")
        ".size " ROCM_GEN_JUMP_NAME ", . - " ROCM_GEN_JUMP_NAME "\n"
        ".globl \\name\n" ROCM_GEN_VISIBILITY ".set \\name, " ROCM_GEN_JUMP_NAME "\n"
        ".endm\n"
        ".pushsection .text\n" ROCM_GEN_OWN_SYNTAX
        ROCM_GEN_HIDDEN_FUNCTION(ROCM_GEN_SYMBOL(bind)) ".cfi_startproc\n" ROCM_GEN_BIND ".cfi_endproc\n"
        ".size " ROCM_GEN_SYMBOL(bind) ", . - " ROCM_GEN_SYMBOL(bind) "\n"
        ".data\n.p2align 3\n.globl " ROCM_GEN_SYMBOL(functions) "\n.hidden " ROCM_GEN_SYMBOL(functions) "\n"
        ROCM_GEN_SYMBOL(functions) ":\n"
        ".text\n.cfi_startproc\n" ROCM_GEN_JUMPS ".cfi_endproc\n"
        ".data\n.quad 0, 0, 0\n"
        ROCM_GEN_BUILDS_SYNTAX ".popsection\n.purgem rocm_gen_jump\n");
