{-# LANGUAGE PatternSynonyms #-}

-- | The code that is specific to GHC 9.0. The modules for the other versions export the same names.
module Version (module Version, module Reexported) where

import Control.Monad (forM_, void)
import Control.Monad.IO.Class (liftIO)
import Data.IORef (newIORef, readIORef, writeIORef)

import GHC.Core.Opt.Monad as Reexported (CoreToDo (..))
import GHC.Driver.Types as Reexported
  (CgGuts (..), ExternalPackageState (..), ForeignStubs (..), HscEnv, ModGuts (..), ModSummary (..),
   SptEntry (..), handleSourceError, hsc_dflags, msHsFilePath, msObjFilePath, isBootSummary)
import GHC.Stg.Syntax as Reexported (CgStgRhs)

import qualified GHC
import GHC.Core (Alt, CoreExpr, Tickish (..))
import qualified GHC.Core as Core
import GHC.Core.Coercion (Coercion)
import GHC.Core.DataCon (DataCon, isUnboxedTupleCon)
import GHC.Core.TyCon (PrimRep (..))
import GHC.Core.Type (Type, isTypeLevPoly, splitFunTy_maybe)
import GHC.Data.FastString (FastString)
import GHC.Data.OrdList (OrdList)
import qualified GHC.Data.Stream as Stream
import GHC.Driver.Hooks (Hooks (..))
import GHC.Driver.Main (hscMaybeWriteIface)
import GHC.Driver.Phases (Phase (..))
import GHC.Driver.Pipeline (PhasePlus (..), compileFile, runPhase)
import GHC.Driver.Pipeline.Monad (CompPipeline, PipeState (..), getPipeState, setDynFlags, setIface)
import GHC.Driver.Plugins (Plugin (..), PluginWithArgs (..), StaticPlugin (..))
import GHC.Driver.Session (DynFlags (..), initSDocContext)
import GHC.Driver.Types (HscStatus (..), appendStubC, handleFlagWarnings, hpm_module, hsc_NC, updNameCache)
import GHC.Driver.Ways (Way (..))
import GHC.Hs
import GHC.HsToCore.Monad (DsM)
import GHC.Iface.Binary (CheckHiWay (..), TraceBinIFaceReading (..), readBinIface_)
import GHC.Iface.Env (NameCacheUpdater (..))
import GHC.Iface.Syntax (IfaceInfoItem (..))
import GHC.Stg.Syntax
import GHC.Tc.Utils.Monad (updTopEnv)
import GHC.Types.ForeignCall (CExportSpec (..))
import GHC.Types.Id (Id)
import GHC.Types.Literal (Literal (..))
import GHC.Types.Name.Env (emptyNameEnv)
import GHC.Types.SrcLoc (Located, RealSrcSpan, SrcSpan, getLoc, unLoc)
import GHC.Unit.Info (UnitInfo, unitExtDepLibsSys, unitImportDirs, unitLibraries, unitLibraryDirs, unitLinkerOptions)
import GHC.Unit.Module (Module, ModuleName)
import GHC.Unit.State (getPreloadUnitsAnd)
import GHC.Utils.Outputable (CodeStyle (..), SDoc, defaultDumpStyle, empty, pprCode, showSDoc, showSDocOneLine)

import Hooks

-- Hooks -----------------------------------------------------------------------------------------

type Desugarer = [LForeignDecl GhcTc] -> DsM (ForeignStubs, OrdList (Id, CoreExpr))

installHooks :: Plugin -> Desugarer -> Callbacks CgGuts -> GHC.Ghc ()
installHooks plugin desugarer callbacks = do
  flags <- GHC.getSessionDynFlags
  void $ GHC.setSessionDynFlags flags
    { staticPlugins = [StaticPlugin (PluginWithArgs plugin [])]
    , hooks = (hooks flags) {runPhaseHook = Just (runHookedPhase callbacks), dsForeignsHook = Just desugarer} }

withoutDesugarer :: DsM a -> DsM a
withoutDesugarer = updTopEnv $ \env ->
  let flags = hsc_dflags env in env {hsc_dflags = flags {hooks = (hooks flags) {dsForeignsHook = Nothing}}}

runHookedPhase :: Callbacks CgGuts -> PhasePlus -> FilePath -> DynFlags -> CompPipeline (PhasePlus, FilePath)
runHookedPhase callbacks phase@(HscOut flavour name status@HscRecomp {hscs_guts = guts}) input flags
  | isHostWay flags = do
      result <- runPhase phase input flags
      found <- liftIO (findTargetInterface callbacks (cg_module guts))
      forM_ found $ \interface -> do
        setIface interface
        liftIO (hscMaybeWriteIface flags interface Nothing (hscs_mod_location status))
      pure result
  | otherwise = do
      output <- liftIO (newIORef [])
      prepared <- liftIO (prepareTarget callbacks guts)
      let capture _ _ _ _ bindings _ = emptyNameEnv <$ Stream.liftIO (writeIORef output bindings)
          hooked = flags {hooks = (hooks flags) {stgToCmmHook = Just capture}}
      setDynFlags hooked
      result@(_, assembly) <- runPhase (HscOut flavour name status {hscs_guts = prepared}) input hooked
      state <- getPipeState
      forM_ ((,) <$> iface state <*> maybe_loc state) $ \(interface, location) -> liftIO $ do
        bindings <- readIORef output
        finishTarget callbacks guts (Generated bindings interface assembly location)
      pure result
runHookedPhase _ phase input flags = runPhase phase input flags

withParsedAction :: (ModSummary -> Located HsModule -> IO ()) -> Plugin -> Plugin
withParsedAction action plugin =
  plugin {parsedResultAction = \_ summary result -> result <$ liftIO (action summary (hpm_module result))}

-- Sessions --------------------------------------------------------------------------------------

isHostWay, isProfilingWay :: DynFlags -> Bool
isHostWay = elem WayDyn . ways
isProfilingWay = elem WayProf . ways

-- | Also returns the arguments that are not flags.
parseFlags :: DynFlags -> [Located String] -> GHC.Ghc (DynFlags, [Located String])
parseFlags before arguments = do
  (flags, operands, warnings) <- GHC.parseDynamicFlags before arguments
  (flags, operands) <$ liftIO (handleFlagWarnings flags warnings)

addTargets :: [String] -> GHC.Ghc ()
addTargets names = forM_ names $ \name -> GHC.guessTarget name Nothing >>= GHC.addTarget

compileSource :: HscEnv -> FilePath -> IO [FilePath]
compileSource env source = pure <$> compileFile env StopLn (source, Nothing)

getOutputFile :: DynFlags -> Maybe FilePath
getOutputFile = outputFile

setOutputFile :: Maybe FilePath -> HscEnv -> HscEnv
setOutputFile path env = env {hsc_dflags = (hsc_dflags env) {outputFile = path}}

getMainModuleName :: DynFlags -> ModuleName
getMainModuleName = GHC.moduleName . mainModIs

getHomeModule :: HscEnv -> ModuleName -> Module
getHomeModule = GHC.mkModule . GHC.moduleUnit . mainModIs . hsc_dflags

-- | The packages that the command line names, and their dependencies.
getLinkedUnits :: HscEnv -> IO [UnitInfo]
getLinkedUnits env = getPreloadUnitsAnd (hsc_dflags env) []

getImportDirectories, getLibraryDirectories, getHaskellLibraries, getLinkerFlags :: UnitInfo -> [String]
getImportDirectories = unitImportDirs
getLibraryDirectories = unitLibraryDirs
getHaskellLibraries = unitLibraries
getLinkerFlags unit = map ("-l" ++) (unitExtDepLibsSys unit) ++ unitLinkerOptions unit

-- | This version decides by modification times whether a source file has changed.
hashesSources :: Bool
hashesSources = False

-- Interfaces ------------------------------------------------------------------------------------

readInterface :: HscEnv -> FilePath -> IO GHC.ModIface
readInterface env path =
  readBinIface_ (hsc_dflags env) IgnoreHiWay QuietBinIFaceReading path (NCU (updNameCache (hsc_NC env)))

isCodeGeneratorInfo :: IfaceInfoItem -> Bool
isCodeGeneratorInfo item = case item of
  HsNoCafRefs -> True
  HsLFInfo _ -> True
  _ -> False

showOneLine :: DynFlags -> SDoc -> String
showOneLine flags = showSDocOneLine (initSDocContext flags defaultDumpStyle)

-- Source and Core -------------------------------------------------------------------------------

getFunctionBinder :: HsBind GhcPs -> Maybe (GHC.RdrName, SrcSpan)
getFunctionBinder FunBind {fun_id = binder} = Just (unLoc binder, getLoc binder)
getFunctionBinder _ = Nothing

-- | The C symbol of a @foreign export@.
getExportSymbol :: ForeignDecl GhcTc -> Maybe (FastString, Coercion)
getExportSymbol ForeignExport {fd_e_ext = coercion, fd_fe = CExport spec _}
  | CExportStatic _ symbol _ <- unLoc spec = Just (symbol, coercion)
getExportSymbol _ = Nothing

getWrapperCoercion :: ForeignDecl GhcTc -> Maybe Coercion
getWrapperCoercion ForeignImport {fd_i_ext = coercion, fd_fi = CImport _ _ _ CWrapper _} = Just coercion
getWrapperCoercion _ = Nothing

showCode :: DynFlags -> SDoc -> String
showCode flags = showSDoc flags . pprCode CStyle

-- | The header and the code.
splitStubs :: ForeignStubs -> (SDoc, SDoc)
splitStubs (ForeignStubs header code) = (header, code)
splitStubs NoStubs = (empty, empty)

makeStubs :: SDoc -> SDoc -> ForeignStubs
makeStubs = ForeignStubs

-- | Keeps only the code of the second argument.
appendStubCode :: ForeignStubs -> ForeignStubs -> ForeignStubs
appendStubCode stubs = appendStubC stubs . snd . splitStubs

mapAlternative :: (CoreExpr -> CoreExpr) -> Alt Id -> Alt Id
mapAlternative f (con, fields, body) = (con, fields, f body)

type CoreTick = Core.Tickish Id
type StgTick = Core.Tickish Id

getSourceNote :: Core.Tickish Id -> Maybe (RealSrcSpan, String)
getSourceNote (SourceNote position name) = Just (position, name)
getSourceNote _ = Nothing

makeSourceNote :: RealSrcSpan -> String -> CoreTick
makeSourceNote = SourceNote

-- Types and STG ---------------------------------------------------------------------------------

pattern ConApp :: DataCon -> [StgArg] -> CgStgExpr
pattern ConApp con arguments <- StgConApp con arguments _

splitAlternative :: CgStgAlt -> (Core.AltCon, [Id], CgStgExpr)
splitAlternative = id

splitRhs :: CgStgRhs -> Either (DataCon, [StgArg]) (UpdateFlag, [Id], CgStgExpr)
splitRhs (StgRhsCon _ con arguments) = Left (con, arguments)
splitRhs (StgRhsClosure _ _ update parameters body) = Right (update, parameters, body)

isRubbish :: Literal -> Bool
isRubbish = (== LitRubbish)

isLiftedRep, isUnliftedRep :: PrimRep -> Bool
isLiftedRep LiftedRep = True
isLiftedRep _ = False
isUnliftedRep UnliftedRep = True
isUnliftedRep _ = False

isUnboxedTuple :: DataCon -> Bool
isUnboxedTuple = isUnboxedTupleCon

isRepPolymorphic :: Type -> Bool
isRepPolymorphic = isTypeLevPoly

splitFunctionType :: Type -> Maybe (Type, Type)
splitFunctionType ty = (\(_, argument, result) -> (argument, result)) <$> splitFunTy_maybe ty
