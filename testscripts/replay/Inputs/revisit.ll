; What clang makes of this revisit.c with -gline-tables-only, without its attributes:
;
;   1  void work(int);
;   2  static void heavy(int x) {
;   3    work(x), work(1), work(2), work(3), work(4), work(5), work(6), work(7), work(8), work(9), work(10);
;   4  }
;   5  void walk(int x);
;   6  static void step(int x, int loud) {
;   7    if (loud)
;   8      heavy(x);
;   9    work(x);
;  10    if (loud)
;  11      walk(x - 1);
;  12  }
;  13  void walk(int x) {
;  14    heavy(x);
;  15    step(x, 0);
;  16  }

define void @walk(i32 %x) !dbg !3 {
entry:
  call void @heavy(i32 %x), !dbg !6
  call void @step(i32 %x, i32 0), !dbg !7
  ret void, !dbg !8
}

define internal void @heavy(i32 %x) !dbg !9 {
entry:
  call void @work(i32 %x), !dbg !10
  call void @work(i32 1), !dbg !11
  call void @work(i32 2), !dbg !12
  call void @work(i32 3), !dbg !13
  call void @work(i32 4), !dbg !14
  call void @work(i32 5), !dbg !15
  call void @work(i32 6), !dbg !16
  call void @work(i32 7), !dbg !17
  call void @work(i32 8), !dbg !18
  call void @work(i32 9), !dbg !19
  call void @work(i32 10), !dbg !20
  ret void, !dbg !21
}

define internal void @step(i32 %x, i32 %loud) !dbg !22 {
entry:
  %tobool = icmp ne i32 %loud, 0, !dbg !23
  br i1 %tobool, label %if.then, label %if.end, !dbg !23

if.then:                                          ; preds = %entry
  call void @heavy(i32 %x), !dbg !24
  br label %if.end, !dbg !24

if.end:                                           ; preds = %if.then, %entry
  call void @work(i32 %x), !dbg !25
  %tobool1 = icmp ne i32 %loud, 0, !dbg !26
  br i1 %tobool1, label %if.then2, label %if.end3, !dbg !26

if.then2:                                         ; preds = %if.end
  %sub = sub nsw i32 %x, 1, !dbg !27
  call void @walk(i32 %sub), !dbg !28
  br label %if.end3, !dbg !28

if.end3:                                          ; preds = %if.then2, %if.end
  ret void, !dbg !29
}

declare !dbg !30 void @work(i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "revisit.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "walk", scope: !1, file: !1, line: 13, type: !4, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{}
!6 = !DILocation(line: 14, column: 3, scope: !3)
!7 = !DILocation(line: 15, column: 3, scope: !3)
!8 = !DILocation(line: 16, column: 1, scope: !3)
!9 = distinct !DISubprogram(name: "heavy", scope: !1, file: !1, line: 2, type: !4, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!10 = !DILocation(line: 3, column: 3, scope: !9)
!11 = !DILocation(line: 3, column: 12, scope: !9)
!12 = !DILocation(line: 3, column: 21, scope: !9)
!13 = !DILocation(line: 3, column: 30, scope: !9)
!14 = !DILocation(line: 3, column: 39, scope: !9)
!15 = !DILocation(line: 3, column: 48, scope: !9)
!16 = !DILocation(line: 3, column: 57, scope: !9)
!17 = !DILocation(line: 3, column: 66, scope: !9)
!18 = !DILocation(line: 3, column: 75, scope: !9)
!19 = !DILocation(line: 3, column: 84, scope: !9)
!20 = !DILocation(line: 3, column: 93, scope: !9)
!21 = !DILocation(line: 4, column: 1, scope: !9)
!22 = distinct !DISubprogram(name: "step", scope: !1, file: !1, line: 6, type: !4, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!23 = !DILocation(line: 7, column: 7, scope: !22)
!24 = !DILocation(line: 8, column: 5, scope: !22)
!25 = !DILocation(line: 9, column: 3, scope: !22)
!26 = !DILocation(line: 10, column: 7, scope: !22)
!27 = !DILocation(line: 11, column: 12, scope: !22)
!28 = !DILocation(line: 11, column: 5, scope: !22)
!29 = !DILocation(line: 12, column: 1, scope: !22)
!30 = !DISubprogram(name: "work", scope: !1, file: !1, line: 1, type: !4, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
