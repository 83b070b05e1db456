{-# LANGUAGE GADTs, PatternSynonyms #-}

-- | The part of "Version" that is the same for GHC 9.6 and 9.10. The module for GHC 9.0 has the
-- documentation of each name.
module Since96 (module Since96, module Reexported) where

import Control.Monad (forM_)
import Control.Monad.IO.Class (liftIO)
import Data.IORef (newIORef, readIORef, writeIORef)
import Data.Maybe (maybeToList)

import GHC.Core.Opt.Pipeline.Types as Reexported (CoreToDo (..))
import GHC.Driver.Env as Reexported (HscEnv, hsc_dflags)
import GHC.Linker.Types as Reexported (SptEntry (..))
import GHC.Stg.Syntax as Reexported (CgStgRhs)
import GHC.Types.ForeignStubs as Reexported (ForeignStubs (..))
import GHC.Types.SourceError as Reexported (handleSourceError)
import GHC.Unit.External as Reexported (ExternalPackageState (..))
import GHC.Unit.Module.ModGuts as Reexported (CgGuts (..), ModGuts (..))
import GHC.Unit.Module.ModSummary as Reexported (ModSummary (..), isBootSummary, msHsFilePath, msObjFilePath)

import qualified GHC
import GHC.Core (Alt (..), AltCon, CoreExpr)
import GHC.Core.Coercion (Coercion)
import GHC.Core.DataCon (DataCon, isUnboxedTupleDataCon)
import GHC.Core.Type (Type, splitFunTy_maybe, typeHasFixedRuntimeRep)
import GHC.Data.FastString (FastString)
import GHC.Data.OrdList (OrdList)
import GHC.Data.ShortText (unpack)
import GHC.Driver.Backend (backendWritesFiles)
import GHC.Driver.Env (HscEnv (..), hscUpdateFlags, hsc_home_unit)
import GHC.Driver.Hooks (Hooks (..))
import GHC.Driver.Main (hscMaybeWriteIface)
import GHC.Driver.Monad (modifySession)
import GHC.Driver.Phases (StopPhase (..))
import GHC.Driver.Pipeline (compileFile, runPhase)
import GHC.Driver.Pipeline.Phases (PhaseHook (..), TPhase (..))
import GHC.Driver.Plugins (ParsedResult (..), Plugin (..), PluginWithArgs (..), Plugins (..), StaticPlugin (..))
import GHC.Driver.Session (DynFlags (..), outputFile, targetProfile, ways)
import GHC.Hs
import GHC.HsToCore.Monad (DsM)
import GHC.Iface.Binary (CheckHiWay (..), TraceBinIFace (..), readBinIface)
import GHC.Iface.Syntax (IfaceInfoItem (..))
import GHC.Platform.Ways (Way (..))
import GHC.Stg.Syntax
import GHC.Tc.Utils.Monad (updTopEnv)
import GHC.Types.ForeignCall (CExportSpec (..))
import GHC.Types.ForeignStubs (CHeader (..), CStub (..), appendStubC)
import GHC.Types.Id (Id)
import GHC.Types.Literal (Literal, isLitRubbish)
import GHC.Types.Name.Env (emptyNameEnv)
import GHC.Types.SrcLoc (Located, SrcSpan, unLoc)
import qualified GHC.Types.Tickish as Tickish
import GHC.Unit.Env (preloadUnitsInfo)
import GHC.Unit.Home (mkHomeModule)
import GHC.Unit.Info (UnitInfo, unitExtDepLibsSys, unitImportDirs, unitLibraries, unitLibraryDirs, unitLinkerOptions)
import GHC.Unit.Module (Module)
import GHC.Unit.Module.Status (HscBackendAction (..))
import GHC.Unit.State (mayThrowUnitErr)
import GHC.Utils.Outputable (SDoc, defaultSDocContext, empty, pprCode, renderWithContext, showSDocOneLine)

import Hooks

-- Hooks -----------------------------------------------------------------------------------------

type Desugarer = [LForeignDecl GhcTc] -> DsM (ForeignStubs, OrdList (Id, CoreExpr))

updateHooks :: (Hooks -> Hooks) -> HscEnv -> HscEnv
updateHooks f env = env {hsc_hooks = f (hsc_hooks env)}

installHooks :: Plugin -> Desugarer -> Callbacks CgGuts -> GHC.Ghc ()
installHooks plugin desugarer callbacks = modifySession $ \env -> updateHooks install env
  {hsc_plugins = (hsc_plugins env) {staticPlugins = [StaticPlugin (PluginWithArgs plugin [])]}}
  where
    install hooks =
      hooks {runPhaseHook = Just (PhaseHook (runHookedPhase callbacks)), dsForeignsHook = Just desugarer}

withoutDesugarer :: DsM a -> DsM a
withoutDesugarer = updTopEnv (updateHooks (\hooks -> hooks {dsForeignsHook = Nothing}))

runHookedPhase :: Callbacks CgGuts -> TPhase a -> IO a
runHookedPhase callbacks phase@(T_HscBackend pipe env name flavour location status@HscRecomp {hscs_guts = guts})
  | not (backendWritesFiles (backend flags)) = runPhase phase
  | isHostWay flags = do
      result <- runPhase phase
      found <- findTargetInterface callbacks (cg_module guts)
      forM_ found $ \interface ->
        hscMaybeWriteIface (hsc_logger env) flags False interface Nothing (hscs_mod_location status)
      pure result
  | otherwise = do
      output <- newIORef []
      prepared <- prepareTarget callbacks guts
      let capture _ _ _ _ bindings _ = emptyNameEnv <$ liftIO (writeIORef output bindings)
          hooked = updateHooks (\hooks -> hooks {stgToCmmHook = Just capture}) env
      result@(_, interface, _, assembly) <-
        runPhase (T_HscBackend pipe hooked name flavour location status {hscs_guts = prepared})
      bindings <- readIORef output
      result <$ finishTarget callbacks guts (Generated bindings interface assembly location)
  where flags = hsc_dflags env
runHookedPhase _ phase = runPhase phase

withParsedAction :: (ModSummary -> Located (HsModule GhcPs) -> IO ()) -> Plugin -> Plugin
withParsedAction action plugin = plugin
  {parsedResultAction = \_ summary result -> result <$ liftIO (action summary (hpm_module (parsedResultModule result)))}

-- Sessions --------------------------------------------------------------------------------------

isHostWay, isProfilingWay :: DynFlags -> Bool
isHostWay = elem WayDyn . ways
isProfilingWay = elem WayProf . ways

addTargets :: [String] -> GHC.Ghc ()
addTargets names = forM_ names $ \name -> GHC.guessTarget name Nothing Nothing >>= GHC.addTarget

compileSource :: HscEnv -> FilePath -> IO [FilePath]
compileSource env source = maybeToList <$> compileFile env NoStop (source, Nothing)

getOutputFile :: DynFlags -> Maybe FilePath
getOutputFile = outputFile

setOutputFile :: Maybe FilePath -> HscEnv -> HscEnv
setOutputFile path = hscUpdateFlags (\flags -> flags {outputFile_ = path})

getMainModuleName :: DynFlags -> ModuleName
getMainModuleName = mainModuleNameIs

getHomeModule :: HscEnv -> ModuleName -> Module
getHomeModule = mkHomeModule . hsc_home_unit

getLinkedUnits :: HscEnv -> IO [UnitInfo]
getLinkedUnits = mayThrowUnitErr . preloadUnitsInfo . hsc_unit_env

getImportDirectories, getLibraryDirectories, getHaskellLibraries, getLinkerFlags :: UnitInfo -> [String]
getImportDirectories = map unpack . unitImportDirs
getLibraryDirectories = map unpack . unitLibraryDirs
getHaskellLibraries = map unpack . unitLibraries
getLinkerFlags unit = map (("-l" ++) . unpack) (unitExtDepLibsSys unit) ++ map unpack (unitLinkerOptions unit)

hashesSources :: Bool
hashesSources = True

-- Interfaces ------------------------------------------------------------------------------------

readInterface :: HscEnv -> FilePath -> IO GHC.ModIface
readInterface env = readBinIface (targetProfile (hsc_dflags env)) (hsc_NC env) IgnoreHiWay QuietBinIFace

isCodeGeneratorInfo :: IfaceInfoItem -> Bool
isCodeGeneratorInfo item = case item of
  HsNoCafRefs -> True
  HsLFInfo _ -> True
  HsTagSig _ -> True
  _ -> False

showOneLine :: DynFlags -> SDoc -> String
showOneLine _ = showSDocOneLine defaultSDocContext

-- Source and Core -------------------------------------------------------------------------------

getFunctionBinder :: HsBind GhcPs -> Maybe (GHC.RdrName, SrcSpan)
getFunctionBinder FunBind {fun_id = binder} = Just (unLoc binder, getLocA binder)
getFunctionBinder _ = Nothing

getExportSymbol :: ForeignDecl GhcTc -> Maybe (FastString, Coercion)
getExportSymbol ForeignExport {fd_e_ext = coercion, fd_fe = CExport _ spec}
  | CExportStatic _ symbol _ <- unLoc spec = Just (symbol, coercion)
getExportSymbol _ = Nothing

getWrapperCoercion :: ForeignDecl GhcTc -> Maybe Coercion
getWrapperCoercion ForeignImport {fd_i_ext = coercion, fd_fi = CImport _ _ _ _ CWrapper} = Just coercion
getWrapperCoercion _ = Nothing

showCode :: DynFlags -> SDoc -> String
showCode _ = renderWithContext defaultSDocContext . pprCode

splitStubs :: ForeignStubs -> (SDoc, SDoc)
splitStubs (ForeignStubs header code) = (getCHeader header, getCStub code)
splitStubs NoStubs = (empty, empty)

makeStubs :: SDoc -> SDoc -> ForeignStubs
makeStubs header code = ForeignStubs (CHeader header) (CStub code [] [])

appendStubCode :: ForeignStubs -> ForeignStubs -> ForeignStubs
appendStubCode stubs (ForeignStubs _ code) = appendStubC stubs code
appendStubCode stubs NoStubs = stubs

mapAlternative :: (CoreExpr -> CoreExpr) -> Alt Id -> Alt Id
mapAlternative f (Alt con fields body) = Alt con fields (f body)

type CoreTick = Tickish.CoreTickish
type StgTick = Tickish.StgTickish

-- Types and STG ---------------------------------------------------------------------------------

pattern ConApp :: DataCon -> [StgArg] -> CgStgExpr
pattern ConApp con arguments <- StgConApp con _ arguments _

splitAlternative :: CgStgAlt -> (AltCon, [Id], CgStgExpr)
splitAlternative (GenStgAlt con fields body) = (con, fields, body)

isRubbish :: Literal -> Bool
isRubbish = isLitRubbish

isUnboxedTuple :: DataCon -> Bool
isUnboxedTuple = isUnboxedTupleDataCon

isRepPolymorphic :: Type -> Bool
isRepPolymorphic = not . typeHasFixedRuntimeRep

splitFunctionType :: Type -> Maybe (Type, Type)
splitFunctionType ty = (\(_, _, argument, result) -> (argument, result)) <$> splitFunTy_maybe ty
