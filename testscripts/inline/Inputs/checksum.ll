; ModuleID = '<stdin>'
source_filename = "checksum.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"got\00", align 1
@.str.1 = private unnamed_addr constant [5 x i8] c"want\00", align 1
@.str.2 = private unnamed_addr constant [15 x i8] c"differing bits\00", align 1
@.str.3 = private unnamed_addr constant [13 x i8] c"got, rotated\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @mix(i32 noundef %0, i8 noundef zeroext %1) #0 !dbg !13 {
  %3 = zext i8 %1 to i32, !dbg !16
  %4 = xor i32 %0, %3, !dbg !17
  %5 = call i32 @rotate(i32 noundef %4, i32 noundef 5), !dbg !18
  %6 = mul i32 %5, -1640531535, !dbg !19
  ret i32 %6, !dbg !20
}

; Function Attrs: nounwind uwtable
define internal i32 @rotate(i32 noundef %0, i32 noundef %1) #0 !dbg !21 {
  %3 = shl i32 %0, %1, !dbg !22
  %4 = sub nsw i32 32, %1, !dbg !23
  %5 = lshr i32 %0, %4, !dbg !24
  %6 = or i32 %3, %5, !dbg !25
  ret i32 %6, !dbg !26
}

; Function Attrs: nounwind uwtable
define dso_local i32 @hash_bytes(ptr noundef %0, i32 noundef %1) #0 !dbg !27 {
  br label %3, !dbg !28

3:                                                ; preds = %6, %2
  %.06 = phi i32 [ 0, %2 ], [ %10, %6 ], !dbg !29
  %.0 = phi i32 [ 0, %2 ], [ %11, %6 ], !dbg !30
  %4 = icmp slt i32 %.0, %1, !dbg !31
  br i1 %4, label %6, label %5, !dbg !33

5:                                                ; preds = %3
  ret i32 %.06, !dbg !34

6:                                                ; preds = %3
  %7 = sext i32 %.0 to i64, !dbg !35
  %8 = getelementptr inbounds i8, ptr %0, i64 %7, !dbg !35
  %9 = load i8, ptr %8, align 1, !dbg !35, !tbaa !36
  %10 = call i32 @mix(i32 noundef %.06, i8 noundef zeroext %9), !dbg !37
  %11 = add nsw i32 %.0, 1, !dbg !38
  br label %3, !dbg !40, !llvm.loop !41
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local void @complain(i32 noundef %0, i32 noundef %1) #0 !dbg !45 {
  call void @report(ptr noundef @.str, i32 noundef %0), !dbg !46
  call void @report(ptr noundef @.str.1, i32 noundef %1), !dbg !47
  %3 = xor i32 %0, %1, !dbg !48
  call void @report(ptr noundef @.str.2, i32 noundef %3), !dbg !49
  %4 = call i32 @rotate(i32 noundef %0, i32 noundef 8), !dbg !50
  call void @report(ptr noundef @.str.3, i32 noundef %4), !dbg !51
  ret void, !dbg !53
}

declare !dbg !54 void @report(ptr noundef, i32 noundef) #2

; Function Attrs: nounwind uwtable
define dso_local i32 @verify(ptr noundef %0, i32 noundef %1, i32 noundef %2) #0 !dbg !55 {
  %4 = call i32 @hash_bytes(ptr noundef %0, i32 noundef %1), !dbg !56
  %5 = icmp eq i32 %4, %2, !dbg !57
  br i1 %5, label %6, label %7, !dbg !58

6:                                                ; preds = %3
  br label %8, !dbg !59

7:                                                ; preds = %3
  call void @complain(i32 noundef %4, i32 noundef %2), !dbg !60
  br label %8, !dbg !61

8:                                                ; preds = %7, %6
  %.0 = phi i32 [ 1, %6 ], [ 0, %7 ], !dbg !62
  ret i32 %.0, !dbg !63
}

; Function Attrs: nounwind uwtable
define dso_local i32 @verify_both(ptr noundef %0, ptr noundef %1, i32 noundef %2) #0 !dbg !64 {
  %4 = call i32 @hash_bytes(ptr noundef %0, i32 noundef %2), !dbg !65
  %5 = call i32 @verify(ptr noundef %1, i32 noundef %2, i32 noundef %4), !dbg !66
  ret i32 %5, !dbg !68
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: None)
!1 = !DIFile(filename: "checksum.c", directory: ".", checksumkind: CSK_MD5, checksum: "4327c1a32e71f0f9efc83ccd660be155")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = distinct !DISubprogram(name: "mix", scope: !1, file: !1, line: 9, type: !14, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{}
!16 = !DILocation(line: 9, column: 72, scope: !13)
!17 = !DILocation(line: 9, column: 70, scope: !13)
!18 = !DILocation(line: 9, column: 58, scope: !13)
!19 = !DILocation(line: 9, column: 81, scope: !13, atomGroup: 1, atomRank: 2)
!20 = !DILocation(line: 9, column: 51, scope: !13, atomGroup: 1, atomRank: 1)
!21 = distinct !DISubprogram(name: "rotate", scope: !1, file: !1, line: 7, type: !14, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!22 = !DILocation(line: 7, column: 55, scope: !21)
!23 = !DILocation(line: 7, column: 72, scope: !21)
!24 = !DILocation(line: 7, column: 65, scope: !21)
!25 = !DILocation(line: 7, column: 61, scope: !21, atomGroup: 1, atomRank: 2)
!26 = !DILocation(line: 7, column: 46, scope: !21, atomGroup: 1, atomRank: 1)
!27 = distinct !DISubprogram(name: "hash_bytes", scope: !1, file: !1, line: 11, type: !14, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!28 = !DILocation(line: 13, column: 8, scope: !27)
!29 = !DILocation(line: 0, scope: !27)
!30 = !DILocation(line: 13, scope: !27, atomGroup: 2, atomRank: 1)
!31 = !DILocation(line: 13, column: 21, scope: !32, atomGroup: 3, atomRank: 1)
!32 = !DILexicalBlockFile(scope: !27, file: !1, discriminator: 2)
!33 = !DILocation(line: 13, column: 3, scope: !32, atomGroup: 4, atomRank: 1)
!34 = !DILocation(line: 15, column: 3, scope: !27, atomGroup: 9, atomRank: 1)
!35 = !DILocation(line: 14, column: 22, scope: !27)
!36 = !{!11, !11, i64 0}
!37 = !DILocation(line: 14, column: 12, scope: !27, atomGroup: 5, atomRank: 2)
!38 = !DILocation(line: 13, column: 32, scope: !39, atomGroup: 6, atomRank: 2)
!39 = !DILexicalBlockFile(scope: !27, file: !1, discriminator: 4)
!40 = !DILocation(line: 13, column: 3, scope: !39)
!41 = distinct !{!41, !42, !43, !44}
!42 = !DILocation(line: 13, column: 3, scope: !27)
!43 = !DILocation(line: 14, column: 30, scope: !27)
!44 = !{!"llvm.loop.mustprogress"}
!45 = distinct !DISubprogram(name: "complain", scope: !1, file: !1, line: 18, type: !14, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!46 = !DILocation(line: 19, column: 3, scope: !45)
!47 = !DILocation(line: 20, column: 3, scope: !45)
!48 = !DILocation(line: 21, column: 32, scope: !45)
!49 = !DILocation(line: 21, column: 3, scope: !45)
!50 = !DILocation(line: 22, column: 26, scope: !45)
!51 = !DILocation(line: 22, column: 3, scope: !52)
!52 = !DILexicalBlockFile(scope: !45, file: !1, discriminator: 2)
!53 = !DILocation(line: 23, column: 1, scope: !45, atomGroup: 1, atomRank: 1)
!54 = !DISubprogram(name: "report", scope: !1, file: !1, line: 5, type: !14, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!55 = distinct !DISubprogram(name: "verify", scope: !1, file: !1, line: 25, type: !14, scopeLine: 25, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!56 = !DILocation(line: 26, column: 18, scope: !55, atomGroup: 1, atomRank: 2)
!57 = !DILocation(line: 27, column: 11, scope: !55, atomGroup: 2, atomRank: 2)
!58 = !DILocation(line: 27, column: 11, scope: !55, atomGroup: 2, atomRank: 1)
!59 = !DILocation(line: 28, column: 5, scope: !55, atomGroup: 3, atomRank: 1)
!60 = !DILocation(line: 29, column: 3, scope: !55)
!61 = !DILocation(line: 30, column: 3, scope: !55, atomGroup: 4, atomRank: 1)
!62 = !DILocation(line: 0, scope: !55)
!63 = !DILocation(line: 31, column: 1, scope: !55, atomGroup: 5, atomRank: 1)
!64 = distinct !DISubprogram(name: "verify_both", scope: !1, file: !1, line: 33, type: !14, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!65 = !DILocation(line: 34, column: 28, scope: !64)
!66 = !DILocation(line: 34, column: 10, scope: !67, atomGroup: 1, atomRank: 2)
!67 = !DILexicalBlockFile(scope: !64, file: !1, discriminator: 2)
!68 = !DILocation(line: 34, column: 3, scope: !64, atomGroup: 1, atomRank: 1)
