; What clang makes of this calls.c with -gline-tables-only -fdebug-info-for-profiling,
; without its attributes:
;
;   1  void work(int);
;   2  #define TWICE(f, x) f(f(x))
;   3  int leaf(int x) { return x + 1; }
;   4  int heavy(int x) {
;   5    work(0), work(1), work(2), work(3), work(4), work(5), work(6), work(7), work(8), work(9), work(10);
;   6    return x;
;   7  }
;   8  int middle(int x) {
;   9    return heavy(leaf(x));
;  10  }
;  11  int top(int x) {
;  12    x = leaf(x) * TWICE(leaf, x);
;  13    return middle(x);
;  14  }
;  15  int other(int x) {
;  16    return leaf(x);
;  17  }

define i32 @leaf(i32 %x) !dbg !3 {
entry:
  %add = add nsw i32 %x, 1, !dbg !6
  ret i32 %add, !dbg !7
}

define i32 @heavy(i32 %x) !dbg !8 {
entry:
  call void @work(i32 0), !dbg !9
  call void @work(i32 1), !dbg !10
  call void @work(i32 2), !dbg !12
  call void @work(i32 3), !dbg !14
  call void @work(i32 4), !dbg !16
  call void @work(i32 5), !dbg !18
  call void @work(i32 6), !dbg !20
  call void @work(i32 7), !dbg !22
  call void @work(i32 8), !dbg !24
  call void @work(i32 9), !dbg !26
  call void @work(i32 10), !dbg !28
  ret i32 %x, !dbg !30
}

declare !dbg !31 void @work(i32)

define i32 @middle(i32 %x) !dbg !32 {
entry:
  %call = call i32 @leaf(i32 %x), !dbg !33
  %call1 = call i32 @heavy(i32 %call), !dbg !34
  ret i32 %call1, !dbg !36
}

define i32 @top(i32 %x) !dbg !37 {
entry:
  %call = call i32 @leaf(i32 %x), !dbg !38
  %call1 = call i32 @leaf(i32 %x), !dbg !39
  %call2 = call i32 @leaf(i32 %call1), !dbg !41
  %mul = mul nsw i32 %call, %call2, !dbg !43
  %call3 = call i32 @middle(i32 %mul), !dbg !44
  ret i32 %call3, !dbg !45
}

define i32 @other(i32 %x) !dbg !46 {
entry:
  %call = call i32 @leaf(i32 %x), !dbg !47
  ret i32 %call, !dbg !48
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: None)
!1 = !DIFile(filename: "calls.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "leaf", scope: !1, file: !1, line: 3, type: !4, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{}
!6 = !DILocation(line: 3, column: 28, scope: !3)
!7 = !DILocation(line: 3, column: 19, scope: !3)
!8 = distinct !DISubprogram(name: "heavy", scope: !1, file: !1, line: 4, type: !4, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!9 = !DILocation(line: 5, column: 3, scope: !8)
!10 = !DILocation(line: 5, column: 12, scope: !11)
!11 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 2)
!12 = !DILocation(line: 5, column: 21, scope: !13)
!13 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 4)
!14 = !DILocation(line: 5, column: 30, scope: !15)
!15 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 6)
!16 = !DILocation(line: 5, column: 39, scope: !17)
!17 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 8)
!18 = !DILocation(line: 5, column: 48, scope: !19)
!19 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 10)
!20 = !DILocation(line: 5, column: 57, scope: !21)
!21 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 12)
!22 = !DILocation(line: 5, column: 66, scope: !23)
!23 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 14)
!24 = !DILocation(line: 5, column: 75, scope: !25)
!25 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 16)
!26 = !DILocation(line: 5, column: 84, scope: !27)
!27 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 18)
!28 = !DILocation(line: 5, column: 93, scope: !29)
!29 = !DILexicalBlockFile(scope: !8, file: !1, discriminator: 20)
!30 = !DILocation(line: 6, column: 3, scope: !8)
!31 = !DISubprogram(name: "work", scope: !1, file: !1, line: 1, type: !4, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!32 = distinct !DISubprogram(name: "middle", scope: !1, file: !1, line: 8, type: !4, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!33 = !DILocation(line: 9, column: 16, scope: !32)
!34 = !DILocation(line: 9, column: 10, scope: !35)
!35 = !DILexicalBlockFile(scope: !32, file: !1, discriminator: 2)
!36 = !DILocation(line: 9, column: 3, scope: !32)
!37 = distinct !DISubprogram(name: "top", scope: !1, file: !1, line: 11, type: !4, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!38 = !DILocation(line: 12, column: 7, scope: !37)
!39 = !DILocation(line: 12, column: 23, scope: !40)
!40 = !DILexicalBlockFile(scope: !37, file: !1, discriminator: 2)
!41 = !DILocation(line: 12, column: 23, scope: !42)
!42 = !DILexicalBlockFile(scope: !37, file: !1, discriminator: 4)
!43 = !DILocation(line: 12, column: 15, scope: !37)
!44 = !DILocation(line: 13, column: 10, scope: !37)
!45 = !DILocation(line: 13, column: 3, scope: !37)
!46 = distinct !DISubprogram(name: "other", scope: !1, file: !1, line: 15, type: !4, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!47 = !DILocation(line: 16, column: 10, scope: !46)
!48 = !DILocation(line: 16, column: 3, scope: !46)
