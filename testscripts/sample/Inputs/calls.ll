; Every function starts on a line that is a multiple of ten, so the last digit of
; a line is its offset in a profile. Each call in main has a block of its own.

declare i32 @ext(i32)

define i32 @small(i32 %x) #0 !dbg !10 {
  %r = add i32 %x, 1, !dbg !DILocation(line: 11, column: 3, scope: !10)
  ret i32 %r
}

define i32 @large(i32 %x) #0 !dbg !20 {
  %a = call i32 @ext(i32 %x), !dbg !DILocation(line: 21, column: 3, scope: !20)
  %b = call i32 @ext(i32 %a), !dbg !DILocation(line: 22, column: 3, scope: !20)
  %c = call i32 @ext(i32 %b), !dbg !DILocation(line: 23, column: 3, scope: !20)
  %d = call i32 @ext(i32 %c), !dbg !DILocation(line: 24, column: 3, scope: !20)
  ret i32 %d
}

define i32 @outer(i32 %x) #0 !dbg !30 {
  %a = mul i32 %x, 3, !dbg !DILocation(line: 31, column: 3, scope: !30)
  %b = call i32 @large(i32 %a), !dbg !DILocation(line: 32, column: 5, scope: !30)
  ret i32 %b
}

define i32 @main(i32 %x, ptr %hook) #0 !dbg !40 {
first:
  %a = call i32 @small(i32 %x), !dbg !DILocation(line: 41, column: 7, scope: !40)
  br label %second
second:
  %b = call i32 @large(i32 %a), !dbg !DILocation(line: 42, column: 7, scope: !40)
  br label %third
third:
  %c = call i32 @outer(i32 %b), !dbg !DILocation(line: 43, column: 7, scope: !41)
  br label %fourth
fourth:
  %d = call i32 %hook(i32 %c), !dbg !DILocation(line: 44, column: 7, scope: !40)
  ret i32 %d
}

attributes #0 = { "use-sample-profile" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "calls.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!10 = distinct !DISubprogram(name: "small", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!20 = distinct !DISubprogram(name: "large", file: !1, line: 20, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!30 = distinct !DISubprogram(name: "outer", file: !1, line: 30, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!40 = distinct !DISubprogram(name: "main", file: !1, line: 40, type: !3, spFlags: DISPFlagDefinition, unit: !0)
; The call of outer has the base discriminator 1.
!41 = !DILexicalBlockFile(scope: !40, file: !1, discriminator: 2)
